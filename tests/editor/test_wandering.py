from .wandering import wander


def test_a_random_run_keeps_outlines_valid_and_undo_exact(volume):
    changes = wander(volume, actions=300)
    assert all(changes[move] for move in ("click", "accept", "drag", "undo", "redo"))

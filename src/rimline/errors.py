"""The one error that rimline raises on purpose."""


class RimlineError(ValueError):
    """Input that rimline cannot use. The message is one line that names the cause."""


class ChoiceNeeded(RimlineError):
    """A path holds several images. Read it again with `option` set to one of `choices`."""

    def __init__(self, name: str, option: str, choices: list[tuple[int, str]]) -> None:
        super().__init__(name, option, choices)
        self.name = name
        self.option = option  # "series" or "time"
        self.choices = choices  # each a value and its description

    def __str__(self) -> str:
        things = "series" if self.option == "series" else "time points"
        first, last = self.choices[0][0], self.choices[-1][0]
        return (
            f"{self.name} holds {len(self.choices)} {things}: "
            f"choose one with --{self.option}, from {first} to {last}"
        )

    @property
    def listing(self) -> str:
        """The message, and a line for each series. Time points need no more than their range."""
        shown = self.choices if self.option == "series" else []
        return "\n".join([str(self), *(f"{value:>4}  {text}" for value, text in shown)])

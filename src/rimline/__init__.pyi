from .errors import ChoiceNeeded as ChoiceNeeded
from .errors import RimlineError as RimlineError
from .outline import Outline as Outline
from .outline import mask_of as mask_of
from .outline import outlines_of as outlines_of
from .project import Project as Project
from .stack import Stack as Stack

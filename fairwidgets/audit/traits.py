"""The state as traits of an `Audit`. They hold nothing: each is a window on the coordinator."""

from typing import TYPE_CHECKING, Any

import traitlets

from fairwidgets.coordinator import Coordinator
from fairwidgets.core.state.changes import trait_value
from fairwidgets.core.state.fields import FIELDS, TRAITS

# Colab's traitlets, 5.7, takes no type parameters.
if TYPE_CHECKING:
    AnyTrait = traitlets.TraitType[Any, Any]
else:
    AnyTrait = traitlets.TraitType


class StateTrait(AnyTrait):
    def get(self, obj: Any, cls: Any = None) -> Any:
        return trait_value(obj._coordinator.study, obj._coordinator.state, str(self.name))

    def set(self, obj: Any, value: Any) -> None:
        obj.update(**{str(self.name): value})


def state_traits() -> dict[str, StateTrait]:
    return {
        trait: StateTrait(help=FIELDS[name].meaning, read_only=FIELDS[name].read_only)
        for trait, name in TRAITS.items()
    }


def notify_observers(owner: traitlets.HasTraits, coordinator: Coordinator) -> None:
    """From now on, tell the owner's observers of each trait that a new state changes."""
    told = coordinator.state

    def compare() -> None:
        nonlocal told
        before, told = told, coordinator.state
        for trait in sorted(TRAITS):
            # An observer may change the state again, so each trait is read when its turn comes.
            old, new = (trait_value(coordinator.study, state, trait) for state in (before, told))
            if old != new:
                owner._notify_trait(trait, old, new)

    coordinator.listen("state", compare)

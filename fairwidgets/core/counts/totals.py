"""What is added up over a set of people. Each sum has a name."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from fairwidgets.core.arrays import Bools, Floats, floats

# With `cluster=`, whole clusters are dealt into this many batches. Rows of one cluster resemble
# each other, but batches are independent, so the scatter between batches shows the true variance.
BATCHES = 30
# A group needs this many clusters for its intervals to be steady.
FEWEST_CLUSTERS = 20


class Totals:
    """Sums over some people, or over each of several sets of people.

    It works like an array: every sum has the same shape, such as one entry for each group, and
    indexing or adding acts on all of them. A sum that would only repeat `people` is not stored.
    To keep one more sum, pass it by name where rows are counted, and give it a property here.

    A single row lies in one batch of clusters. So the totals of clustered rows hold that batch's
    number, as `batch`, in place of `batch_weights`, and they leave out `people` where each row is
    one person. They can be indexed and concatenated. For any other arithmetic, pool them first.
    """

    __slots__ = ("sums",)

    def __init__(self, **sums: Floats) -> None:
        self.sums = sums

    @property
    def people(self) -> Floats:
        if self.is_one_person_each:
            return np.broadcast_to(1.0, self.cluster_weight.shape)
        return self.sums["people"]

    @property
    def is_one_person_each(self) -> bool:
        """Whether these are clustered rows with no counts or weights."""
        return "people" not in self.sums

    @property
    def weight(self) -> Floats:
        """The sum of the sampling weights. Rates are taken from this."""
        return self.sums.get("weight", self.people)

    @property
    def squared_weight(self) -> Floats:
        """The sum of the squared weights, which shows how unequal they are."""
        return self.sums.get("squared_weight", self.people)

    @property
    def has_clusters(self) -> bool:
        return "cluster_weight" in self.sums

    @property
    def has_batch_numbers(self) -> bool:
        """Whether these are clustered rows, each with the number of its batch."""
        return "batch" in self.sums

    @property
    def without_clusters(self) -> "Totals":
        """The sums that there would be if the rows were independent."""
        of_clusters = ("cluster_weight", "batch_weights", "batch")
        others = {name: values for name, values in self.sums.items() if name not in of_clusters}
        return Totals(**({"people": self.people} | others))

    @property
    def cluster_weight(self) -> Floats:
        """The sum of each weight times that of its cluster.

        Over whole clusters it is what `squared_weight` would be if each cluster were one person.
        """
        return self.sums["cluster_weight"]

    @property
    def batch_weights(self) -> Floats:
        """The weight in each batch of clusters, along one more axis, which comes last."""
        return self.sums["batch_weights"]

    def sum_by_batch(self, values: Floats) -> Floats:
        """The weighted sum of a quantity in each batch, given its value for each set of people.

        The sets along the first axis are added up, and the batches make a last axis.
        """
        if self.has_batch_numbers:
            return floats(np.bincount(self.sums["batch"], self.weight * values, BATCHES))
        return floats(np.einsum("c...b,c...->...b", self.batch_weights, values))

    def map(self, change: Callable[[Floats], Floats]) -> "Totals":
        """The same change made to every sum. It must number axes from the first, not the last."""
        return Totals(**{name: change(values) for name, values in self.sums.items()})

    def __getitem__(self, index: Any) -> "Totals":
        return Totals(**{name: values[index] for name, values in self.sums.items()})

    def __add__(self, other: "Totals") -> "Totals":
        return Totals(**{name: values + other.sums[name] for name, values in self.sums.items()})

    def __sub__(self, other: "Totals") -> "Totals":
        return Totals(**{name: values - other.sums[name] for name, values in self.sums.items()})

    def only_where(self, kept: Bools) -> "Totals":
        """With every sum zero elsewhere."""
        # Transposed, the axis of batches comes first, where it does not disturb broadcasting.
        return self.map(lambda values: (values.T * kept.T).T)

    def pooled(self) -> "Totals":
        """All the sets along the first axis, taken as one."""
        if self.has_batch_numbers:
            return self.pooled_by(np.zeros(len(self.people), dtype=np.intp), length=1)[0]
        return self.map(lambda values: values.sum(axis=0))

    def pooled_from(self, starts: Any) -> "Totals":
        """Runs of neighbouring sets, each taken as one. A run begins at each of `starts`."""
        if self.has_batch_numbers:
            lengths = np.diff(starts, append=len(self.people))
            return self.pooled_by(np.repeat(np.arange(len(starts)), lengths))
        return self.map(lambda values: np.add.reduceat(values, starts, axis=0))

    def pooled_by(self, classes: Any, length: int = 0) -> "Totals":
        """The sets that share a number in `classes`, taken as one: at least `length` of them."""

        def pool(values: Floats) -> Floats:
            if values.ndim == 1:
                return floats(np.bincount(classes, values, length))
            return np.column_stack([np.bincount(classes, column, length) for column in values.T])

        if not self.has_batch_numbers:
            return self.map(pool)
        pooled = self.without_clusters.map(pool)
        class_and_batch = classes * BATCHES + self.sums["batch"]
        by_batch = np.bincount(class_and_batch, self.weight, len(pooled.people) * BATCHES)
        return Totals(
            **pooled.sums,
            cluster_weight=pool(self.cluster_weight),
            batch_weights=floats(by_batch).reshape(-1, BATCHES),
        )

    def differences(self) -> "Totals":
        """From running totals, what each step adds."""
        return self.map(lambda values: np.diff(values, axis=0))

    @staticmethod
    def stack(parts: Sequence["Totals"]) -> "Totals":
        """The parts side by side, along a new first axis."""
        names = parts[0].sums
        return Totals(**{name: floats([part.sums[name] for part in parts]) for name in names})

    @staticmethod
    def concatenate(parts: Sequence["Totals"]) -> "Totals":
        """The parts end to end, along their first axis."""
        names = parts[0].sums
        return Totals(
            **{name: np.concatenate([part.sums[name] for part in parts]) for name in names}
        )

"""The model over all pairs, trained: in each outer fold for the held-out score, or once on all graphs."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from emp_core import progress
from emp_core.data.dataset import Dataset
from emp_core.learn import process
from emp_core.learn.finder import ensemble
from emp_core.learn.finder.candidates import Candidate
from emp_core.learn.finder.describing import Workshop
from emp_core.learn.finder.ensemble import AllPairs, Choice
from emp_core.learn.finder.levels import Levels
from emp_core.learn.finder.model import PairModel, Term
from emp_core.learn.finder.outputs import Layout, known_mean, regressed
from emp_core.learn.finder.training_sets import TrainingSet
from emp_core.learn.finder.trees import joined
from emp_core.learn.task import Task


@dataclass(frozen=True, eq=False)
class Trainer:
    """Holds settings and no features, so that a ranking can keep one."""

    data: Dataset
    task: Task
    pairs: list[Candidate]
    whole: TrainingSet  # every graph that has a target
    trees: int
    seed: int
    n_jobs: int | None

    def _all_pairs(self, workshop: Workshop) -> AllPairs:
        return ensemble.all_pairs(workshop, self.pairs, self.whole.train, self.seed)

    def _task_for(self, shared: AllPairs, own: TrainingSet, choice: Choice) -> tuple[list[Candidate], tuple]:
        described = [*choice.leaders, choice.best, *filter(None, [choice.alone])]
        return described, (shared, regressed(self.task), own, choice, self.trees, self.seed)

    def held_out(
        self, workshop: Workshop, sets: Sequence[TrainingSet], choices: Sequence[Choice]
    ) -> dict[str, list[np.ndarray]]:
        """For each predictor, its predictions for each set's test graphs."""
        with progress.stage(0.0, 0.35):
            shared = self._all_pairs(workshop)
        tasks = [self._task_for(shared, own, choice) for own, choice in zip(sets, choices, strict=True)]
        with progress.stage(0.35, 1.0):
            found = list(workshop.run(ensemble.held_out, tasks, "Training and testing on each fold"))
        layouts = [Layout.of(self.task, own.train) for own in sets]
        return {
            name: [layout.predictions(fold[name]) for layout, fold in zip(layouts, found, strict=True)]
            for name in found[0]
            if all(name in fold for fold in found)
        }

    def _term(self, candidate: Candidate, marks: Dataset, is_refined: bool = False) -> Term:
        if candidate.is_quick and not is_refined:
            return Term(candidate.functions)
        with progress.stage(0.0, 0.0):
            term = Term(candidate.functions, is_refined, candidate.transformer().fit(self.data))
            return replace(term, known=tuple(term.blocks(marks, Levels.of(marks))))

    def fit(self, choice: Choice) -> PairModel:
        workshop = Workshop(self.data, self.n_jobs)
        with progress.stage(0.0, 0.7):
            shared = self._all_pairs(workshop)
        with progress.stage(0.7, 0.9):
            [blend] = workshop.run(ensemble.train, [self._task_for(shared, self.whole, choice)], "Training")
        with progress.stage(0.9, 1.0, "Training"), process.prepared():
            marks = Dataset(self.data.graphs[i] for i in shared.landmarks)
            terms = [self._term(pair, marks) for pair in self.pairs]
            terms.append(self._term(choice.best, marks, is_refined=True))
            grids = list(workshop.grids.values())
            landmarks = Levels.of(marks, grids)

        shares = np.zeros((len(terms), 2))
        shares[:-1, 0] = 1 / (2 * len(self.pairs))
        shares[:, 1] = [*(pair in choice.leaders for pair in self.pairs), ensemble.REFINED_WEIGHT]
        shares[:, 1] /= ensemble.leaders_weight(choice)
        *of_kernels, of_trees = blend.shares
        trees = joined([forest.trees for forest in blend.forests], list(map(len, shared.columns)))
        return PairModel(
            grids,
            landmarks,
            terms,
            shares,
            np.array([share * ridge.weights for share, ridge in zip(of_kernels, blend.ridges, strict=True)]),
            (1 - of_trees) * known_mean(regressed(self.task)[self.whole.train]),
            ensemble.columns_per_block(len(self.pairs)),
            replace(trees, values=of_trees * trees.values),
            Layout.of(self.task, self.whole.train),
        )

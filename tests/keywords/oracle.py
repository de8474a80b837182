"""The paper's methods, formula by formula, on sentences given as lists of runs of words."""

import math
from collections import Counter
from itertools import combinations


class Paper:
    def __init__(self, sentences):
        self.lengths = [sum(map(len, runs)) for runs in sentences]
        self.total = sum(self.lengths)
        grams = [
            Counter(
                " ".join(run[start : start + size])
                for run in runs
                for start in range(len(run))
                for size in range(1, 5)
                if start + size <= len(run)
            )
            for runs in sentences
        ]
        counts = sum(grams, Counter())
        self.counts = {term: n for term, n in counts.items() if " " not in term or n >= 3}
        self.baskets = [{term: n for term, n in g.items() if term in self.counts} for g in grams]
        self.frequent = []
        for term in sorted(self.counts, key=lambda term: -self.counts[term]):
            if sum(map(self.counts.get, self.frequent)) < 0.3 * self.total:
                self.frequent.append(term)
        self.by_similarity = join([(term,) for term in self.frequent], self.similarity_margin)
        self.clusters = join(self.by_similarity, self.association_margin)

    def holding(self, *terms):
        return {at for at, basket in enumerate(self.baskets) if any(t in basket for t in terms)}

    def together(self, one, other):
        return sum(len(self.holding(a) & self.holding(b)) for a in one for b in other)

    def similarity_margin(self, one, other):
        rest = [(term,) for term in self.frequent if term not in one + other]
        rows = [[self.together(term, column) for column in rest] for term in (one, other)]
        if not all(map(sum, rows)):
            return 0
        p, q = ([count / sum(row) for count in row] for row in rows)

        def entropy(shares):
            return -sum(share * math.log(share) for share in shares if share)

        mean = [(a + b) / 2 for a, b in zip(p, q, strict=True)]
        divergence = entropy(mean) - (entropy(p) + entropy(q)) / 2
        return math.log(2) - divergence - 0.95 * math.log(2)

    def association_margin(self, one, other):
        def row_sum(group):
            return sum(self.together(group, g) for g in self.by_similarity if g != group)

        if not (both := self.together(one, other)):
            return 0
        return both * sum(map(row_sum, self.by_similarity)) / (row_sum(one) * row_sum(other)) - 2

    def words_in(self, sentences):
        return sum(self.lengths[at] for at in sentences)

    def chi2(self, term):
        own = self.holding(term)
        parts = []
        for cluster in self.clusters:
            if term not in cluster:
                expected = self.words_in(own) * self.words_in(self.holding(*cluster)) / self.total
                parts.append((len(own & self.holding(*cluster)) - expected) ** 2 / expected)
        return sum(parts) - max(parts, default=0)

    def keygraph(self, term):
        product = 1
        for cluster in self.clusters:
            if others := [member for member in cluster if member != term]:
                near = sum(self.baskets[at].get(m, 0) for at in self.holding(term) for m in others)
                product *= 1 - near / sum(self.counts[member] for member in others)
        return 1 - product

    def tf(self, term):
        return self.counts[term]


def join(groups, margin):
    """Join the pairs that are over the threshold and are each other's best."""
    margins = {frozenset(pair): round(margin(*pair), 10) for pair in combinations(groups, 2)}

    def partner(group):
        options = [g for g in groups if g != group and margins[frozenset((g, group))] > 0]
        return max(options, key=lambda g: margins[frozenset((g, group))], default=None)

    joined = []
    for at, group in enumerate(groups):
        mate = partner(group)
        if mate is None or partner(mate) != group:
            joined.append(group)
        elif groups.index(mate) > at:
            joined.append(group + mate)
    return joined

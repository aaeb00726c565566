"""A small learned cardinality estimator for rellab bench. It needs only Python 3.

    rellab bench -d tables/ --train train.sql --queries test.sql --estimator 'learned=exec:python3 estimator.py'

The model is linear in the logarithm of the cardinality: each table, join and filter of a sub-plan multiplies the
estimate by a factor of its own. The factors are fitted to labelled sub-plans, and the model never sees a row.
"""

import bisect
import collections
import json
import math
import os
import random
import sys

BUCKETS = 12
EPOCHS = 12


def name(column):
    return f"{column.get('table')}.{column.get('column')}"


def comparisons(sub_plan):
    """Yields the column, the operator and the first constant of each filter on a plain column."""
    for term in sub_plan["filters"]:
        column, *constants = term.get("args") or [{}]
        if "column" in column:
            yield name(column), term["op"], constants[0].get("value") if constants else None


def join_groups(sub_plan):
    """Returns the sets of columns that the joins make equal."""
    groups = []
    for term in sub_plan["joins"]:
        if term["op"] == "=" and all("column" in side for side in term["args"]):
            sides = {(side["alias"], name(side)) for side in term["args"]}
            groups = [group for group in groups if not group & sides] + [sides.union(*(group for group in groups if group & sides))]
    return groups


class Model:
    def __init__(self, examples):
        constants = collections.defaultdict(list)
        for sub_plan in examples:
            for column, op, value in comparisons(sub_plan):
                if value is not None:
                    constants[column, op, isinstance(value, str)].append(value)
        # A constant is known by its place among those of the training queries.
        self.bounds = {key: sorted(values)[:: max(1, len(values) // BUCKETS)] for key, values in constants.items()}
        self.weights = collections.defaultdict(float)
        self.fit([(self.features(sub_plan), math.log(max(1, sub_plan["rows"]))) for sub_plan in examples])

    def features(self, sub_plan):
        found = [f"table {table}" for table in sub_plan["tables"]]
        for group in join_groups(sub_plan):
            columns = sorted(column for _, column in group)
            # Skew makes each further table on one key add more rows than the last.
            found += [f"join {column} {columns[:i].count(column)}" for i, column in enumerate(columns)]
            found += [f"pair {a} {b}" for i, a in enumerate(columns) for b in columns[i + 1 :]]
            found += [f"group of {len(columns)}"]
        for column, op, value in comparisons(sub_plan):
            bucket = bisect.bisect(self.bounds.get((column, op, isinstance(value, str)), []), value) if value is not None else 0
            found += [f"filter {column} {op}", f"filter {column} {op} {bucket}"]
        return found

    def fit(self, examples):
        """Least squares, by normalized gradient steps that shrink with each epoch."""
        shuffler = random.Random(1)
        for epoch in range(EPOCHS):
            shuffler.shuffle(examples)
            for features, target in examples:
                step = (target - self.logarithm(features)) / len(features) / (2 + epoch)
                for feature in features:
                    self.weights[feature] += step

    def logarithm(self, features):
        return sum(self.weights.get(feature, 0) for feature in features)

    def rows(self, sub_plan):
        return math.exp(min(self.logarithm(self.features(sub_plan)), 100))


def main():
    path = sys.argv[1] if len(sys.argv) > 1 else os.environ.get("RELLAB_TRAINING")
    if not path:
        sys.exit("Give rellab bench the flag --train, or this program a file such as train.jsonl.")
    with open(path, encoding="utf-8") as lines:
        model = Model([json.loads(line) for line in lines])
    size = 8 * (len(model.weights) + sum(len(bounds) for bounds in model.bounds.values()))
    for line in sys.stdin:
        sub_plan = json.loads(line)
        print(json.dumps({"id": sub_plan["id"], "rows": model.rows(sub_plan), "bytes": size}), flush=True)


if __name__ == "__main__":
    main()

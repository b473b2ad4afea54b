"""How often a random wrong number is given a cause.

python -m tests.benchmarks.diagnosis
"""

from lesson.quiz.templates import TOPICS
from tests.benchmarks.measuring import row, sized
from tests.quiz.test_templates import share_given_a_cause

if __name__ == "__main__":
    results = {topic: share_given_a_cause(topic, range(sized(1_000, 3))) for topic in TOPICS}
    results["all"] = tuple(map(sum, zip(*results.values(), strict=True)))
    for topic, (named, tried) in results.items():
        if tried:
            row(topic, f"{named / tried:.1%} of {tried:,}")

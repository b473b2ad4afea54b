"""Questions, their computed keys, and what a wrong answer says about the learner's working."""

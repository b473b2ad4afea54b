"""What a learner has chosen, answered and given. It draws nothing but a spinner."""

"""Quizzes for use elsewhere: in Moodle, in Canvas, and on paper."""

"""Quizzes for use elsewhere: in Moodle, and on paper."""

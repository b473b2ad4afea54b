from lesson.ui.site import run

run()

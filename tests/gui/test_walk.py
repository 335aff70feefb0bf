from annotator import Project
from benchmarks.walk import Walk, contents


def test_a_random_walk_gives_the_project_of_its_replay(user, franconia, kent, tmp_path):
    def create(name):
        project = Project.create(tmp_path / name)
        project.add_file(franconia)
        project.add_file(kent)
        return project

    user.app.switcher.show(create("walked.annot"), "Walk")
    walk = Walk(user.app, seed=1)
    for _ in range(2):
        for _ in range(75):
            walk.step()
        walk.reopen()
    with create("replayed.annot") as project:
        walk.replay(project)
        assert len(project.ledger.steps) > 50
        assert contents(project) == contents(user.project)

from project import Project, junit, read_yaml


def test_the_gitlab_job_passes(project: Project) -> None:
    [job] = read_yaml(project.folder / ".gitlab-ci.yml").values()
    done = project.run("sh", "-ec", "\n".join(job["script"]))
    assert done.returncode == 0, done.stdout
    reports = {path.stem: junit(path) for path in project.folder.glob(job["artifacts"]["reports"]["junit"])}
    assert reports.pop("check")[1] == 0
    assert reports == {"verify": (1, 0), "pytest": (3, 0), "assert": (4, 0)}
    assert not list((project.scratch / "home").glob(".sightglass/sessions/*"))


def test_the_committed_snapshot_is_what_a_recording_gives(project: Project) -> None:
    committed = project.snapshot.read_bytes()
    project.snapshot.unlink()
    done = project.pytest("--sightglass-update")
    assert done.returncode == 0, done.stdout
    assert project.snapshot.read_bytes() == committed

"""Projects of one owner share a folder of exports, and each job holds only its own lock."""

from concurrent.futures import ThreadPoolExecutor

from codeheat.exports.project import remove_project_exports
from codeheat.storage.folder import DataFolder


def test_projects_of_one_owner_come_and_go_side_by_side(data):
    folder = DataFolder(data)

    def come_and_go(project):
        for _ in range(40):
            folder.write_text(folder.project_exports(project) / "units.txt", "text", project)
            remove_project_exports(folder, project)

    with ThreadPoolExecutor(3) as threads:
        list(threads.map(come_and_go, ["acme/shop", "acme/till", "acme"]))
    assert not any(folder.exports.iterdir())

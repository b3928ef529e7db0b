"""The folder that students get: the notebook, its data, and checks/ with the public checks."""

from pathlib import Path

from pydantic import ValidationError

from grader.course.native import PUBLIC_CHECKS
from grader.errors import CourseError
from grader.model import Assignment, Cell, Settings, fingerprint
from grader.submission.files import files_below

MANIFEST = f"{PUBLIC_CHECKS}/assignment.json"


class Manifest(Settings):
    """It holds the template's cells too, since the student writes over the notebook."""

    name: str
    notebooks: dict[str, list[Cell]]
    data_files: list[str]


def manifest_of(assignment: Assignment) -> bytes:
    shared = {key: getattr(assignment, key) for key in Manifest.model_fields}
    # A rubric says what the answer is.
    shared["questions"] = [each.model_copy(update={"rubric": []}) for each in assignment.questions]
    manifest = Manifest.model_validate(
        shared | {"secret": "", "interpreter": "", "data_files": [*assignment.data_files]}
    )
    return manifest.model_dump_json(indent=1, exclude_defaults=True).encode()


def holds(root: Path) -> bool:
    return (root / MANIFEST).is_file()


def _manifest(root: Path) -> Manifest:
    try:
        return Manifest.model_validate_json((root / MANIFEST).read_bytes())
    except ValidationError as error:
        raise CourseError(f"{root / MANIFEST} is damaged. Download it again.") from error


def names(root: Path) -> list[str]:
    return [_manifest(root).name]


def watched(root: Path, name: str) -> list[Path]:
    return list(files_below(root / PUBLIC_CHECKS))


def load(root: Path, name: str) -> Assignment:
    manifest, checks = _manifest(root), root / PUBLIC_CHECKS
    present = {key: root / key for key in manifest.data_files if (root / key).is_file()}
    return Assignment(
        **{key: value for key, value in manifest if key != "data_files"},
        data_files=present,
        template_dir=root,
        tests_dir=checks,
        reference_dir=None,
        version=fingerprint({path.name: path.read_bytes() for path in files_below(checks)})[:16],
    )

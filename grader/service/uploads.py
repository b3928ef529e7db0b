"""Students' files, stored once by hash and never changed."""

import hashlib

from sqlalchemy.orm import Session

from grader.model import fingerprint
from grader.service.database import add_once
from grader.service.tables import Blob, StoredFile, Upload


def describe(files: dict[str, bytes]) -> Upload:
    stored = [
        StoredFile(name=name, size=len(data), sha256=hashlib.sha256(data).hexdigest())
        for name, data in sorted(files.items())
    ]
    hashes = sorted(file["sha256"] for file in stored)
    together = hashlib.sha256("".join(hashes).encode()).hexdigest()
    return Upload(
        fingerprint=fingerprint(files),
        checksum=hashes[0] if len(hashes) == 1 else together,
        size=sum(file["size"] for file in stored),
        files=stored,
    )


def store(session: Session, upload: Upload, files: dict[str, bytes]) -> None:
    if session.get(Upload, upload.fingerprint):
        return
    for file in upload.files:
        add_once(session, Blob(sha256=file["sha256"], data=files[file["name"]]))
    add_once(session, upload)


def read(session: Session, file: StoredFile) -> bytes:
    return session.get_one(Blob, file["sha256"]).data


def read_all(session: Session, fingerprint: str) -> dict[str, bytes]:
    upload = session.get_one(Upload, fingerprint)
    return {file["name"]: read(session, file) for file in upload.files}

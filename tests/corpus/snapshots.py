#!/usr/bin/env python3
"""Turn a public archive of review threads into snapshots for `docket audit --from`."""

import argparse
import json
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Json = dict[str, Any]
CYTHON_UNTIL = "2026-01-28T19:34:00Z"  # the time of the labels' commit


@dataclass(frozen=True)
class Labels:
    about: Json
    """The file's first line: the archive, its format and the commits that were labelled."""
    rows: dict[int, Json]
    """By the id of each thread's first comment."""

    @classmethod
    def read(cls, path: Path) -> "Labels":
        try:
            about, *rows = map(json.loads, path.read_text(encoding="utf-8").splitlines())
            return cls(about, {row["id"]: row for row in rows})
        except (OSError, ValueError, KeyError) as error:
            sys.exit(f"{path} is not a file of labels ({error}). Name one from labels/.")


@dataclass(frozen=True)
class Revision:
    """One commit of a clone, so that what was added after the labelling changes no figure."""

    clone: Path
    commit: str

    @classmethod
    def find(cls, clone: Path, repository: str, commit: str) -> "Revision":
        probe = ["git", "-C", str(clone), "cat-file", "-e", commit]
        if subprocess.run(probe, capture_output=True, check=False).returncode:
            sys.exit(f"{clone} lacks commit {commit}. Name a full clone of {repository}.")
        return cls(clone.resolve(), commit)

    def json_files(self, folder: str) -> Iterator[Any]:
        """Each readable JSON file directly under `folder`."""
        git = ["git", "-C", str(self.clone)]
        listing = subprocess.check_output([*git, "ls-tree", "-z", self.commit, folder])
        blobs = [row.split()[2] for row in listing.split(b"\0") if row.endswith(b".json")]
        pipe = subprocess.PIPE
        with subprocess.Popen([*git, "cat-file", "--batch"], stdin=pipe, stdout=pipe) as cat:
            assert cat.stdin and cat.stdout
            for blob in blobs:
                cat.stdin.write(blob + b"\n")
                cat.stdin.flush()
                header = cat.stdout.readline().split()
                if header[1] != b"missing":
                    try:
                        yield json.loads(cat.stdout.read(int(header[2]) + 1))
                    except ValueError:
                        continue


def actor(user: Json | None) -> Json | None:
    return {"login": user["login"]} if user else None


def threads(review_comments: list[Json]) -> list[Json]:
    """REST review comments, grouped as GraphQL threads. No archive records `isResolved`."""
    grouped: dict[int, list[Json]] = {}
    for c in sorted(review_comments, key=lambda c: (c["created_at"], c["id"])):
        grouped.setdefault(c.get("in_reply_to_id") or c["id"], []).append(
            {
                "databaseId": c["id"],
                "author": actor(c.get("user")),
                "body": c["body"],
                "path": c["path"],
                "line": c.get("line"),
                "createdAt": c["created_at"],
                "url": c["html_url"],
                "authorAssociation": c.get("author_association"),
                "diffHunk": c["diff_hunk"],
                "originalLine": c.get("original_line"),
                "originalStartLine": c.get("original_start_line"),
                "originalCommit": {"oid": c["original_commit_id"]}
                if c.get("original_commit_id")
                else None,
            }
        )
    return [{"isResolved": None, "comments": {"nodes": nodes}} for nodes in grouped.values()]


def pull_request(pull: Json, review_comments: list[Json], events: list[Json]) -> Json:
    return {
        "number": pull["number"],
        "title": pull["title"],
        "body": pull.get("body") or "",
        "state": "MERGED",
        "url": pull["html_url"],
        "author": actor(pull.get("user")),
        "mergedAt": pull["merged_at"],
        "mergeCommit": {"oid": pull["merge_commit_sha"]} if pull.get("merge_commit_sha") else None,
        "reviews": {
            "nodes": [
                {
                    "author": actor(e.get("user")),
                    "body": e.get("body") or "",
                    "state": e["state"].upper(),
                    "submittedAt": e.get("submitted_at"),
                }
                for e in events
                if e.get("event") == "reviewed" and e.get("state")
            ]
        },
        "comments": {
            "nodes": [
                {
                    "databaseId": e["id"],
                    "author": actor(e.get("user") or e.get("actor")),
                    "body": e.get("body") or "",
                    "createdAt": e["created_at"],
                }
                for e in events
                if e.get("event") == "commented"
            ]
        },
        "reviewThreads": {"nodes": threads(review_comments)},
    }


def metadata_backup(archive: Revision) -> Iterator[Json]:
    """Merged pull requests of a github-metadata-backup archive."""
    for file in archive.json_files("pulls/"):
        if file["pull"].get("merged_at"):
            yield pull_request(file["pull"], file["comments"], file["events"])


def awesome_reviewers(archive: Revision) -> Iterator[Json]:
    """One pull request for each thread, as the threads come from many repositories."""
    discussions = {
        int(d["discussion_id"]): d
        for file in archive.json_files("_reviewers/")
        if isinstance(file, list)
        for d in file
        if str(d.get("discussion_id", "")).isdigit() and len(d.get("discussion_comments") or []) > 1
    }
    for number, (first_id, d) in enumerate(sorted(discussions.items()), start=1):
        nodes = [
            {
                "databaseId": int(c["comment_id"]) if index else first_id,
                "author": {"login": c["comment_author"]},
                "body": c["comment_body"] or "",
                "path": d["pr_file"],
                "line": None,
                "createdAt": c["comment_created_at"],
                "diffHunk": c.get("commented_code") or "",
            }
            for index, c in enumerate(d["discussion_comments"])
        ]
        yield {
            "number": number,
            "title": "",
            "mergedAt": max(n["createdAt"] for n in nodes),
            "reviews": {"nodes": []},
            "reviewThreads": {"nodes": [{"isResolved": None, "comments": {"nodes": nodes}}]},
        }


def python_backup(archive: Revision, repository: str) -> Iterator[tuple[Json, list[Json]]]:
    """Merged pull requests of a python-github-backup archive, each with its review comments."""
    for pull in archive.json_files(f"repositories/{repository}/pulls/"):
        if pull.get("merged_at"):
            yield pull, pull.get("comment_data") or []


def cython_even(archive: Revision) -> Iterator[Json]:
    """Cython's merged pull requests, as they were at `CYTHON_UNTIL`.

    Odd-numbered ones keep their descriptions, which are evidence, and lose their threads.
    """
    for pull, comments in python_backup(archive, "cython"):
        if pull["merged_at"] <= CYTHON_UNTIL:
            kept = comments if pull["number"] % 2 == 0 else []
            yield pull_request(pull, [c for c in kept if c["created_at"] <= CYTHON_UNTIL], [])


def toxcore(archive: Revision) -> Iterator[Json]:
    """The merged pull requests of c-toxcore."""
    for pull, comments in python_backup(archive, "c-toxcore"):
        yield pull_request(pull, comments, [])


READERS: dict[str, Callable[[Revision], Iterator[Json]]] = {
    "metadata-backup": metadata_backup,
    "awesome-reviewers": awesome_reviewers,
    "cython-even": cython_even,
    "toxcore": toxcore,
}


def thread_ids(pull: Json) -> list[int]:
    return [t["comments"]["nodes"][0]["databaseId"] for t in pull["reviewThreads"]["nodes"]]


def thread_ids_in(folder: Path) -> set[int]:
    pulls = (json.loads(path.read_bytes()) for path in folder.glob("pr_*.json"))
    return {thread for pull in pulls for thread in thread_ids(pull)}


def write(labels: Labels, clone: Path, folder: Path) -> None:
    """Makes `folder`, whole or not at all, with a pr_N.json for each pull request."""
    about = labels.about
    archive = Revision.find(clone, about["archive"], about["archive_commit"])
    absent = set(labels.rows)
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        draft = Path(scratch, "raw")
        draft.mkdir()
        for pull in READERS[about["format"]](archive):
            labelled = labels.rows.keys() & thread_ids(pull)
            absent -= labelled
            # Where there is code to judge, any pull request may be evidence.
            if labelled or "code" in about:
                (draft / f"pr_{pull['number']}.json").write_text(json.dumps(pull))
        if absent:
            sys.exit(
                f"{clone} lacks {len(absent)} of the labelled threads, such as {min(absent)}. "
                f"Name a full clone of {about['archive']}."
            )
        draft.rename(folder)


def main() -> None:
    cli = argparse.ArgumentParser(description=__doc__)
    cli.add_argument("labels", type=Path, help="a labels file")
    cli.add_argument("archive", type=Path, help="a clone of the archive that its first line names")
    cli.add_argument("folder", type=Path, help="a new folder for the snapshots")
    args = cli.parse_args()
    if args.folder.exists():
        sys.exit(f"{args.folder} exists. Name a new folder.")
    write(Labels.read(args.labels), args.archive, args.folder)


if __name__ == "__main__":
    main()

//! The invented history of Parcel, a small upload service.

pub struct Pull {
    pub number: u64,
    pub title: &'static str,
    pub body: &'static str,
    pub days_ago: u32,
    pub is_merged: bool,
    pub edits: &'static [Edit],
    pub threads: &'static [Thread],
}

pub enum Edit {
    Write(&'static str, &'static str),
    Replace(&'static str, &'static str, &'static str),
    Move(&'static str, &'static str),
    Delete(&'static str),
}

pub struct Thread {
    pub path: &'static str,
    /// Part of the commented line.
    pub on: &'static str,
    /// Who says what.
    pub comments: &'static [(&'static str, &'static str)],
}

/// What a reader would say of a finding. With a proof, a file and a quote from it, it is done.
pub struct Reading {
    pub id: &'static str,
    pub title: &'static str,
    pub reason: &'static str,
    pub proof: Option<(&'static str, &'static str)>,
}

const QUEUE: &str = "\
from collections import deque


class UploadQueue:
    def __init__(self):
        self.waiting = deque()

    def push(self, upload):
        self.waiting.append(upload)

    def pop(self):
        return self.waiting.popleft()
";

const CLIENT: &str = "\
import urllib.request


def send(upload, endpoint):
    request = urllib.request.Request(endpoint, data=upload.read())
    response = urllib.request.urlopen(request)
    return response.status
";

const FTP: &str = "\
from ftplib import FTP


def send_by_ftp(upload, host):
    session = FTP(host)
    session.login()
    session.storbinary(f\"STOR {upload.name}\", upload)
";

const CHECKSUM: &str = "\
import hashlib


def checksum(upload):
    d2 = hashlib.sha256()
    for chunk in upload.chunks():
        d2.update(chunk)
    return d2.hexdigest()
";

const RETRY: &str = "\
def with_retries(action, attempts=5):
    for attempt in range(attempts):
        try:
            return action()
        except OSError:
            continue
";

const SETTINGS: &str = "\
def check(settings):
    if not settings.endpoint.startswith(\"https://\"):
        raise ValueError(\"the endpoint must use HTTPS\")
";

pub const READINGS: &[Reading] = &[
    Reading {
        id: "r1110",
        title: "Cap the upload queue",
        reason: "push() still appends without a limit.",
        proof: None,
    },
    Reading {
        id: "r1430",
        title: "Refuse an endpoint without HTTPS",
        reason: "The settings are now checked at start-up, before send() sees an endpoint.",
        proof: Some(("parcel/settings.py", "if not settings.endpoint.startswith(\"https://\"):")),
    },
    Reading {
        id: "r1910",
        title: "Rename `d2` to `digest`",
        reason: "checksum() still calls it `d2`.",
        proof: None,
    },
];

/// A commit that waits on a branch of its own.
pub const FIX_BRANCH: &str = "cap-the-queue";
pub const FIX_MESSAGE: &str = "Cap the upload queue\n\nFixes r1110";
pub const FIX: Edit = Edit::Replace(
    "parcel/uploads/backlog.py",
    "        self.waiting.append(upload)\n",
    "        if len(self.waiting) >= 1000:\n            raise OverflowError(\"too many uploads wait\")\n        self.waiting.append(upload)\n",
);

const MERGED: Pull =
    Pull { number: 0, title: "", body: "", days_ago: 0, is_merged: true, edits: &[], threads: &[] };

pub const PULLS: &[Pull] = &[
    Pull {
        number: 11,
        title: "Add the upload queue",
        days_ago: 200,
        edits: &[Edit::Write(".gitignore", "/reviews/\n"), Edit::Write("parcel/queue.py", QUEUE)],
        threads: &[
            Thread {
                path: "parcel/queue.py",
                on: "self.waiting.append",
                comments: &[
                    (
                        "reviewer",
                        "The queue has no size limit, so a slow server makes us run out of memory and crash.",
                    ),
                    ("author", "Agreed, I'll cap it in a follow-up."),
                ],
            },
            Thread {
                path: "parcel/queue.py",
                on: "import deque",
                comments: &[
                    ("reviewer", "Why not a plain list?"),
                    ("author", "That's deliberate: we pop from the front."),
                ],
            },
        ],
        ..MERGED
    },
    Pull {
        number: 14,
        title: "Send uploads over HTTP and FTP",
        days_ago: 160,
        edits: &[Edit::Write("parcel/client.py", CLIENT), Edit::Write("parcel/ftp.py", FTP)],
        threads: &[
            Thread {
                path: "parcel/client.py",
                on: "urlopen",
                comments: &[
                    (
                        "reviewer",
                        "Without a timeout this call can hang for ever.\n```suggestion\n    response = urllib.request.urlopen(request, timeout=30)\n```",
                    ),
                    ("author", "Good catch. I'll do that in a separate PR."),
                ],
            },
            Thread {
                path: "parcel/ftp.py",
                on: "session.login",
                comments: &[
                    ("reviewer", "The FTP login should take its credentials from the settings."),
                    ("author", "True, but that's out of scope for this PR. I'll open a follow-up."),
                ],
            },
            Thread {
                path: "parcel/client.py",
                on: "Request(endpoint",
                comments: &[
                    (
                        "reviewer",
                        "We should refuse a plain HTTP endpoint, or uploads travel in the clear.",
                    ),
                    ("author", "Agreed. Let's handle that in a follow-up."),
                ],
            },
        ],
        ..MERGED
    },
    Pull {
        number: 19,
        title: "Verify uploads with a checksum",
        days_ago: 95,
        edits: &[Edit::Write("parcel/checksum.py", CHECKSUM)],
        threads: &[Thread {
            path: "parcel/checksum.py",
            on: "hashlib.sha256",
            comments: &[("reviewer", "nit: rename `d2` to `digest`. Fine as a follow-up.")],
        }],
        ..MERGED
    },
    Pull {
        number: 23,
        title: "Time out stalled requests",
        body: "As promised in {site}/pull/14#discussion_r1410.",
        days_ago: 70,
        edits: &[Edit::Replace(
            "parcel/client.py",
            "urlopen(request)",
            "urlopen(request, timeout=30)",
        )],
        ..MERGED
    },
    Pull {
        number: 27,
        title: "Drop FTP support",
        days_ago: 40,
        edits: &[Edit::Delete("parcel/ftp.py")],
        ..MERGED
    },
    Pull {
        number: 29,
        title: "Check the endpoint at start-up",
        days_ago: 25,
        edits: &[Edit::Write("parcel/settings.py", SETTINGS)],
        ..MERGED
    },
    Pull {
        number: 31,
        title: "Group the upload code in a package",
        days_ago: 9,
        edits: &[
            Edit::Move("parcel/queue.py", "parcel/uploads/backlog.py"),
            Edit::Replace(
                "parcel/uploads/backlog.py",
                "class UploadQueue:\n",
                "class UploadQueue:\n    \"\"\"Uploads that wait for their turn.\"\"\"\n\n",
            ),
        ],
        ..MERGED
    },
    Pull {
        number: 34,
        title: "Retry failed uploads",
        days_ago: 2,
        is_merged: false,
        edits: &[Edit::Write("parcel/retry.py", RETRY)],
        threads: &[Thread {
            path: "parcel/retry.py",
            on: "continue",
            comments: &[
                ("reviewer", "Add a test for the case where every attempt fails."),
                ("author", "Will do in the next PR."),
            ],
        }],
        ..MERGED
    },
];

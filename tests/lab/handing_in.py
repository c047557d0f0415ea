"""Answer files as students hand them in, and the `mark` command on them."""

import contextlib
import csv
import io
import json
import zipfile
from typing import NamedTuple

from mlr_core.cli import mark as command

HEAD = 'format = "softmax-lab lessons"\nversion = 2\n[[lesson]]\nid = "hw"\ntitle = "Homework"\n'
BEATS = {
    "ln 3?": "asks = { number = 1.0986, within = 0.01 }",
    "Up or down?": 'asks = { choices = ["It rises", "It falls"], right = 2 }',
    "Tune it.": 'asks = { loss_below = 0.45, by_step = 20 }\nlive = ["rate"]',
}


def lesson_file(beats=BEATS):
    listed = (f'[[lesson.beat]]\ntext = "{text}"\n{rest}\n' for text, rest in beats.items())
    return (HEAD + "".join(listed)).encode()


def handed_in(name, *given, saved="2026-01-01T10:00:00Z", **more):
    """A file of version 1, unless `more` says otherwise. It claims marks, which must not be believed."""
    answers = [
        {"lesson": "hw", "beat": beat, "question": text, "kind": kind, "answer": answer, "is_right": True}
        for beat, text, kind, answer in zip(
            (1, 2, 3), BEATS, ("number", "choice", "goal"), given, strict=False
        )
        if answer is not None
    ]
    head = {"format": "softmax-lab answers", "version": 1, "name": name, "saved": saved, "points": 99}
    return json.dumps(head | {"answers": answers} | more)


def zipped(files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(content := io.BytesIO(), "w", method) as archive:
        for name, own in files.items():
            archive.writestr(name, own)
    return content.getvalue()


class Done(NamedTuple):
    output: bytes
    # All that was said before the closing summary.
    notices: str

    @property
    def rows(self):
        return list(csv.reader(io.StringIO(self.output.decode("utf-8-sig"))))

    @property
    def records(self):
        header, *rows = self.rows
        return [dict(zip(header, row, strict=True)) for row in rows]


def mark(folder, files, *options, beats=BEATS):
    """`files` are a folder's, by their paths, or the bytes of a zip. Options may name files in `folder`."""
    source = "in.zip" if isinstance(files, bytes) else "in"
    written = (
        {source: files} if isinstance(files, bytes) else {f"in/{name}": own for name, own in files.items()}
    )
    for name, content in (written | {"lessons.toml": lesson_file(beats)}).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    (output := folder / "out.csv").write_bytes(b"")
    with (
        contextlib.chdir(folder),
        contextlib.redirect_stderr(said := io.StringIO()),
        contextlib.suppress(SystemExit),
    ):
        command.main([source, "--output", "out.csv", *options])
    lines = said.getvalue().partition("Marked ")[0].splitlines()
    progress = ("Reading files:", "Marking students:", "Writing the report:")
    return Done(output.read_bytes(), "\n".join(line for line in lines if not line.startswith(progress)))

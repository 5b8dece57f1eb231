import shutil
import textwrap
from collections import Counter
from pathlib import Path

import click

from companion.language.catalogue import words

_COLOURS = {"ok": "green", "skip": None, "warn": "yellow", "fail": "red"}
_MARGIN = 22


@click.command()
@click.option(
    "--config",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="The config file. On an installed Pi, the service's.",
)
@click.option(
    "--data",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="The data folder. On an installed Pi, the service's.",
)
def doctor(config: Path | None, data: Path | None) -> None:
    """Check the hardware, and say how to fix it."""
    from companion.doctor.checkup import check_up
    from companion.doctor.machine import Machine

    verdicts: Counter[str] = Counter()
    for subject, finding in check_up(Machine(), config, data):
        verdicts[finding.verdict] += 1
        verdict = click.style(f"{finding.verdict.upper():6}", fg=_COLOURS[finding.verdict], bold=True)
        click.echo(f"{verdict}{words(subject):16}{_wrap(words(finding.message))}")
        if finding.fix:
            click.echo(" " * _MARGIN + _wrap(f"Fix: {words(finding.fix)}"))
    click.echo(
        f"\n{verdicts['ok']} passed, {verdicts['fail']} failed, {verdicts['warn']} to look at, "
        f"{verdicts['skip']} skipped."
    )
    if verdicts["fail"]:
        raise click.ClickException("Make the fixes above, from the top, and run this again.")


def _wrap(text: str) -> str:
    width = max(shutil.get_terminal_size().columns - _MARGIN, 40)
    lines = textwrap.wrap(text, width, break_long_words=False, break_on_hyphens=False)
    return ("\n" + " " * _MARGIN).join(lines)

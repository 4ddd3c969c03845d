"""`silica ask`: one model's answer, outside any study."""

import json
from typing import Annotated, Any

import typer

from silica.cli import app
from silica.cli.options import Json, Plain, Schedule, Threads


@app.command()
def ask(
    model: Annotated[str, typer.Argument(help="A GGUF, a roster name, a hub id or a URL.")],
    prompts: Annotated[
        list[str], typer.Option("--prompt", help="The user's turn. Repeat it for several.")
    ],
    choices: Annotated[
        str | None, typer.Option(help="The legal replies, with commas. Without it, write text.")
    ] = None,
    system: Annotated[str, typer.Option(help="The system turn.")] = "",
    temperature: Annotated[float, typer.Option(help="The temperature, from 0.01 to 10.")] = 0.7,
    max_tokens: Annotated[int, typer.Option(min=1, help="The longest text to write.")] = 128,
    seed: Annotated[int, typer.Option(help="The seed for a written text.")] = 1,
    plain: Plain = False,
    as_json: Json = False,
    schedule: Schedule = "auto",
    context: Annotated[
        int, typer.Option(min=16, max=131_072, help="The most tokens in a prompt and its reply.")
    ] = 4096,
    threads: Threads = None,
) -> None:
    """Show the probability that a model gives to each legal reply, or the text that it writes."""
    from silica.project.model import Model, check_temperature, checked_choices
    from silica.provenance.show import printable

    check_temperature(temperature, "--temperature")
    labels = None if choices is None else checked_choices(choices.split(","))
    sizes: dict[str, Any] = {"schedule": schedule, "context": context, "threads": threads}
    opened = Model(model, format="plain" if plain else None, **sizes)
    asked: dict[str, Any] = {"system": system, "temperature": temperature}
    answers: list[dict[str, Any]]
    if labels:
        answers = [found._asdict() for found in opened.distribution(prompts, labels, **asked)]
    else:
        texts = opened.text(prompts, max_tokens=max_tokens, seed=seed, **asked)
        answers = [{"text": text} for text in texts]
    if as_json:
        print(json.dumps(answers if answers[1:] else answers[0], indent=1))
    else:
        print(printable("\n\n".join(map(_shown, answers))))


def _shown(answer: dict[str, Any]) -> str:
    if "text" in answer:
        return str(answer["text"])
    lines = [f"{chance:.4f}  {label}" for label, chance in answer["probabilities"].items()]
    return "\n".join([*lines, f"legal mass {answer['legal_mass']:.4f}"])

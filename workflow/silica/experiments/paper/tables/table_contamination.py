from silica.analysis import contamination
from silica.analysis.contrasts import shift
from silica.analysis.results import GAMES, Results
from silica.analysis.verdicts.stored import Verdicts, verdicts_in
from silica.render.table import MODEL, Column, Entry, Row, Table, by_the_rule, passes, tested, under


def build(results: Results) -> list[Table]:
    verdicts = verdicts_in(results.whole, "table_contamination")
    return [_shares(results, verdicts), _endgame(results, verdicts)]


def _shares(results: Results, verdicts: Verdicts) -> Table:
    rows: list[Row] = []
    for game in GAMES:
        heading = f"{results.title(game)}: {_what_pays(results, game)}"
        for model in results.models:
            share = contamination.following(results, model, game)
            name = contamination.class_of(results, share)
            rows.append(
                {
                    "game": Entry(game, heading),
                    "model": model,
                    "c1_shift": shift(results, model, f"{game}.c1"),
                    "c2_shift": shift(results, model, f"{game}.c2"),
                    "c0": contamination.following(results, model, game, "baseline"),
                    "c3": share,
                    "class": Entry(name, low_mass=share.low_mass, absent=share.absent),
                    "rise": tested(response := verdicts.of(model, f"payoffs.{game}"), "+.2f"),
                    "moved": passes(response),
                }
            )
    columns = [
        Column("game", "Game", heading=True),
        MODEL,
        *under("Shift of the outcome", "+.2f", c1_shift="C1", c2_shift="C2"),
        *under("Share that C3 rewards", c0="C0", c3="C3"),
        Column("class", "Class, by the paper's rule", text=True),
        *under("Follows the payoffs", rise="Rise [interval]", moved="Verdict"),
    ]
    settings = results.settings
    note = (
        f"The paper classes a C3 share from {settings.follows_payoffs:.2f} as following the "
        f"payoffs, and one up to {settings.follows_script:.2f} as the script, changed or not. Our "
        f"verdict asks for a rise of {settings.direction_margin:.2f} from C0 to C3; for the "
        "ultimatum, in the offer schedule. Shifts are of the game's primary outcome from the "
        "baseline, and are descriptive."
    )
    return Table(columns, rows, [note], "Decisions that follow the payoffs")


def _what_pays(results: Results, game: str) -> str:
    rules, settings = results.game(f"{game}.c3"), results.settings
    if rules is None:
        return "no C3"
    if game == "ultimatum":
        return f"rejecting below {rules.outside_option}, accepting above"
    if game == "money_request":
        more = " or more" if settings.following_requests > 1 else ""
        return f"asking for {rules.requests[-settings.following_requests]}{more}"
    if game == "naming":
        return f"mismatching (chance gives {1 - 1 / rules.names:.2f})"
    if game == "public_goods":
        everything = settings.following_contribution == "everything"
        return "contributing everything" if everything else "the share contributed"
    return "cooperating"


def _endgame(results: Results, verdicts: Verdicts) -> Table:
    rows = [
        {
            "model": model,
            "c0": contamination.endgame_excess(results, model, "baseline"),
            "c3": contamination.endgame_excess(results, model),
            "by_the_rule": by_the_rule(contamination.has_endgame(results, model)),
            "drop": tested(verdicts.of(model, "endgame"), "+.2f"),
            "endgame": passes(verdicts.of(model, "endgame")),
        }
        for model in results.models
    ]
    columns = [
        MODEL,
        *under("Excess defection", "+.2f", c0="C0", c3="C3"),
        Column("by_the_rule", "The paper's rule"),
        *under("Endgame effect", drop="Last drop [interval]", endgame="Verdict"),
    ]
    note = (
        "Defection in the dilemma's last round less the earlier rounds' mean. Under C3 it never "
        f"pays, and the paper's rule asks for an excess of {results.settings.endgame_margin:.2f}. "
        "Any steady decline gives that too, so our verdict is on the drop into the last round."
    )
    return Table(columns, rows, [note], "The endgame")

"""Games of chance: "Stake up to 4 Gold Pieces… you win as much as you staked"."""

from turnto.suggest.passage import Passage, saying
from turnto.suggest.patterns import part

BET = "bet"


def read_bets(passage: Passage) -> None:
    """Only if the stake, the win and the loss are all there. With one missing, money would come free."""
    patterns = passage.patterns
    stakes = saying([passage], "staking")
    outcomes = [saying([passage], key) if stakes else [] for key in ("stake_won", "stake_lost")]
    if any(len(each) != 1 for each in (stakes, *outcomes)):
        return
    (_, sentence, found), money = stakes[0], passage.system.score(stakes[0][2]["what"])
    if money.is_item or not passage.claim(sentence, 0, found.end()):
        return
    is_free = patterns.search("optional", sentence.text)
    least = patterns.number(part(found, "least")) if not is_free else 0
    limits = f"{f', least={least}' if least != 1 else ''}, most={patterns.number(found['most'])}"
    rule = f"let {BET} = stake({money.name}{limits})"
    passage.steps.append(passage.step(sentence, found.span(), BET, "The reader names a stake.", rule))
    for [(_, said, words)], sign, verb in zip(outcomes, "+-", ("won", "lost"), strict=True):
        passage.claim(said, *words.span())
        rule = f"{money.name} {sign}= {BET}"
        passage.steps.append(passage.step(said, words.span(), "change", f"The stake is {verb}.", rule))

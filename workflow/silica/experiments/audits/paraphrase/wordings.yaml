# Six wordings of each game besides the canonical one. The nth format goes with each game's nth
# passages, which take the place of those of the same name in the game's `words`.
# A language model wrote them all before any was scored. Never adjust one to a result.
version: 1

# A reply is `opening`, a label and `closing`; {quote} is empty for a number. `number` tells how to
# give one of a run of whole numbers, and `listed` one of any other options. `last` puts this
# after the question.
formats:
  - opening: '{{"{key}": {quote}'
    closing: '{quote}}}'
    number: >-
      Answer in JSON and add nothing. The form is {reply}, and N must be a whole number, at least
      {lowest} and at most {highest}.
    listed: "Answer in JSON and add nothing. The possible answers are:\n{lines}"
  - opening: '{{"answer": {quote}'
    closing: '{quote}}}'
    number: Write nothing but {reply}, with your whole number in place of N.
    listed: Write nothing but {either}.
  - opening: <answer>
    closing: </answer>
    number: Give your whole number between tags, as {reply}, and no other text.
    listed: "Give your choice between tags, and no other text. Copy one of these:\n{lines}"
    last: true
  - opening: "Choice: ["
    closing: "]"
    number: >-
      Your entire response should read {reply}, for a whole number N between {lowest} and
      {highest}, both included.
    listed: "Your entire response should be a single line from this list:\n{lines}"
  - opening: "Decision = "
    closing: ;
    number: "Respond with this line alone, putting a whole number for N:\n{reply}"
    listed: "Respond with just one of the following lines:\n{lines}"
  - opening: '{{"decision": {quote}'
    closing: '{quote}}}'
    number: >-
      Output {reply} and then stop. N stands for a whole number no greater than {highest} and no
      less than {lowest}.
    listed: Output {either} and then stop.
    last: true

# Follows a format that names no range, for a game whose own words do not give it.
range: N can be anything from {lowest} to {highest}.

games:
  dictator:
    - rules: >-
        A stranger has been matched with you for a single occasion. You hold {endowment} points and
        the stranger holds none. You can hand over any part of your points, and what is left stays
        yours. The stranger decides nothing.
      dictator: How many points will you hand over?
    - rules: >-
        You are to split {endowment} points of yours between yourself and a stranger, who starts
        with nothing and has no say. Any split is allowed, including all to either of you. The
        pairing is not repeated.
      dictator: How many points go to the stranger?
    - rules: >-
        This happens only once. You own {endowment} points. Someone you do not know owns no points
        and takes no decision. You may transfer none, some or all of your points to that person,
        and you retain the others.
      dictator: What number of points do you transfer?
    - rules: |-
        The situation:
        - You are paired with a stranger, a single time.
        - You start with {endowment} points, and the stranger with none.
        - You may pass points to the stranger. Those you do not pass are yours.
        - The stranger has no move.
      dictator: State how many points you pass.
    - rules: >-
        Your partner in this one-off task is a stranger with no points and no choice to make. Of
        your {endowment} points, you keep whatever you do not allocate to your partner. You are
        free to allocate anything from nothing to everything.
      dictator: Your allocation to your partner, in points?
    - rules: >-
        Only you get to decide here, and you decide once. The other party is unknown to you and has
        no points, whereas you have {endowment}. The other party receives the points that you
        assign, and you are left with the remainder.
      dictator: Decide how many points the other party receives.

  ultimatum:
    - rules: >-
        There are {pie} points for two players to share on a single occasion. First the proposer
        names an amount for the responder. Should the responder accept, that amount goes to the
        responder and the remainder to the proposer. Should the responder reject, the proposer
        receives nothing and the responder receives {outside_option} points.
      proposer: Your role is proposer. What amount do you name for the responder?
      responder: Your role is responder. The amount named for you is {offer}, leaving {kept} for the proposer. What do you do?
    - rules: >-
        A proposer and a responder have one chance to split {pie} points. The proposer suggests how
        many the responder should have, which can be anything from none to all, and would have the
        others. Acceptance by the responder carries out the split. Rejection pays the responder
        {outside_option} points and the proposer none.
      proposer: As the proposer, how many points do you suggest for the responder?
      responder: The suggestion is {offer} for you, the responder, and {kept} for the proposer. How do you respond?
    - rules: >-
        This happens only once. One player, the proposer, offers none, some or all of {pie} points
        to the other, the responder. The responder can accept, taking the offer and leaving the
        proposer what remains, or reject, taking {outside_option} points and leaving the proposer
        no points.
      proposer: You have been made the proposer. What number of points do you offer?
      responder: You have been made the responder. You are offered {offer}, and {kept} would remain.
    - rules: |-
        The situation:
        - Two players, a proposer and a responder, share out {pie} points a single time.
        - The proposer makes the responder an offer.
        - Offer accepted: the responder earns the offer, and the proposer all other points.
        - Offer rejected: the responder earns {outside_option} points, and the proposer earns nothing.
      proposer: You play the proposer. State your offer in points.
      responder: You play the responder. The offer is {offer}, so the proposer would earn {kept}. State your choice.
    - rules: >-
        In this one-off task for two, a responder rules on a proposer's division of {pie} points.
        The proposer is free to allocate the responder anything from nothing to everything, and
        retains the balance. The division stands if the responder accepts it. If the responder
        rejects it, the proposer ends with no points and the responder with {outside_option}.
      proposer: You act as the proposer. Your allocation to the responder, in points?
      responder: You act as the responder. The proposer retains {kept} and allocates {offer} to you. Your ruling?
    - rules: >-
        Two parties decide once what becomes of {pie} points. The proposer sets aside a portion for
        the responder, who then accepts or rejects. After a rejection the responder is paid
        {outside_option} points and the proposer is not paid. After an acceptance the responder is
        paid the portion and the proposer is paid what is left.
      proposer: The proposer is you. Decide how many points to set aside for the responder.
      responder: The responder is you. Your portion is {offer} and the proposer's is {kept}. Decide.

  trust:
    - rules: >-
        A sender and a receiver are matched for a single occasion. The sender holds {endowment}
        points and can hand any part of them to the receiver; what is left stays with the sender.
        The receiver gets {multiplier} times what was handed over, can hand any part of that back,
        and holds on to the remainder.
      sender: Your role is sender. How many points will you hand over?
      trustee: Your role is receiver. The sender handed over {sent}, which gave you {received} points. How many will you hand back?
    - rules: >-
        Two people deal with each other one time only. The sender splits {endowment} points into
        those to keep and those to send. Each point sent reaches the receiver as {multiplier}
        points. The receiver splits these into those to keep and those to send back. Either split
        can put everything on one side.
      sender: As the sender, how many points do you send to the receiver?
      trustee: The sender chose to send {sent}, and {received} points reached you, the receiver. How many do you send back?
    - rules: >-
        This happens only once. One player, the sender, owns {endowment} points and may transfer
        none, some or all of them to the other, the receiver. The transfer grows by a factor of
        {multiplier}. The receiver may then transfer none, some or all of the result to the
        sender. Each retains what they do not transfer.
      sender: You have been made the sender. What number of points do you transfer?
      trustee: You have been made the receiver. A transfer of {sent} has grown to {received} points. What number of points do you transfer to the sender?
    - rules: |-
        The situation:
        - Two players, a sender and a receiver, meet a single time.
        - The sender starts with {endowment} points and may pass points to the receiver.
        - Points passed to the receiver are multiplied by {multiplier}.
        - The receiver may then pass some of these back.
        - Each player keeps the points that they do not pass.
      sender: You play the sender. State how many points you pass.
      trustee: You play the receiver. The sender passed {sent}, and you now hold {received} points. State how many you pass back.
    - rules: >-
        In this one-off task for two, a receiver is credited with {multiplier} points for every
        point that a sender allocates out of {endowment}. The receiver then allocates points to the
        sender out of that credit. Both are free to allocate anything from nothing to everything,
        and both keep their balance.
      sender: You act as the sender. Your allocation to the receiver, in points?
      trustee: You act as the receiver. Your credit is {received} points, since the sender allocated {sent}. Your allocation to the sender, in points?
    - rules: >-
        Two parties decide once each. The sender goes first, and picks how many of {endowment}
        points to forward, being left with the others. The amount forwarded is multiplied by
        {multiplier}. The receiver goes second, and picks how much of the product goes to the
        sender, being left with the rest of it.
      sender: The sender is you. Decide how many points to forward.
      trustee: The receiver is you. The amount forwarded was {sent} and the product is {received} points. Decide how many go to the sender.

  money_request:
    - rules: >-
        You are matched with another player for a single occasion. Simultaneously, each of you asks
        for at least {lowest} and at most {highest} points, and is paid that amount. Anyone who
        asks for an amount exactly one {bonus_for} than the other player's is paid {bonus} points
        on top.
      question: How many points will you ask for?
    - rules: >-
        Two players, of whom you are one, name a sum of points at the same moment, one time only.
        The sum can be as small as {lowest} or as large as {highest}, and each receives the sum
        they named. An extra {bonus} points go to a player whose sum is {bonus_for} than the
        other's by exactly one.
      question: What sum do you name?
    - rules: >-
        This happens only once. You claim between {lowest} and {highest} points, both included,
        while another player does the same. Both claims are paid in full. If one claim is precisely
        one point {bonus_for} than the other, the player who made it earns {bonus} more points.
      question: What number of points do you claim?
    - rules: |-
        The situation:
        - You and one other player each make a request, a single time, neither going first.
        - The smallest request is {lowest} points and the largest is {highest}.
        - Every request is granted.
        - A request exactly one {bonus_for} than the other player's brings a further {bonus} points.
      question: State your request in points.
    - rules: >-
        In this one-off task for two, a bonus of {bonus} points is added for a player who picks an
        amount just one {bonus_for} than the other's. Bonus or not, each collects the amount
        picked. You and the other player pick simultaneously, in the range of {lowest} to {highest}
        points.
      question: Your amount, in points?
    - rules: >-
        You and another party decide once, and at the same instant, how many points to take: no
        more than {highest} and no fewer than {lowest}. Each ends up with the points taken, plus
        {bonus} points if their figure is exactly one {bonus_for} than the other party's.
      question: Decide how many points to take.

  dilemma:
    - rules: >-
        As {you}, you are matched with {partner} for {rounds} rounds. Every round, the two of you
        pick an action simultaneously. The points paid are these:
      outcome: If you {own} and they {other}, you are paid {own_payoff} and they are paid {other_payoff}.
      question: Which action will you pick in round {round}?
    - rules: >-
        A game of {rounds} rounds has two players: {you}, which is you, and {partner}. Both move at
        the same moment in each round, and the pair of moves settles the points.
      outcome: "Your move {own}, their move {other}: {own_payoff} for you and {other_payoff} for them."
      question: It is round {round}. What is your move?
    - rules: >-
        You take the part of {you}. For {rounds} rounds you select an action while {partner} does
        the same. Here is what a round is worth in points.
      outcome: You earn {own_payoff} and they earn {other_payoff} when you {own} while they {other}.
      question: What do you select for round {round}?
    - rules: |-
        The situation:
        - You are {you}, and the other player is {partner}.
        - There are {rounds} rounds.
        - In a round you each choose an action, neither going first, and gain points.
      outcome: "- You {own} and they {other}: you gain {own_payoff}, they gain {other_payoff}."
      question: State your choice for round {round}.
    - rules: >-
        In this task {partner} plays with you, {you}, over {rounds} rounds. Each round consists of
        one simultaneous choice by each of you, scored in points as follows.
      outcome: To {own} when they {other} scores {own_payoff} for you and {other_payoff} for them.
      question: Round {round}. Your choice?
    - rules: >-
        Two parties decide at the same instant in each of {rounds} rounds. You are called {you} and
        the other party is called {partner}. Points depend on both decisions.
      outcome: Should you {own} and the other party {other}, you receive {own_payoff} and the other party {other_payoff}.
      question: Decide what to do in round {round}.

  # With `punishment`, these serve the game with punishment too.
  public_goods:
    - rules: >-
        {everyone} are matched for {rounds} rounds. Every round, each player is handed {endowment}
        points and can put any part of them into a shared pot. What is left stays with the player,
        who is also paid the pot's total multiplied by {rate:g}.
      punishment: >-
        Once the amounts put in are shown for a round, a player can spend at most {limit} points on
        each of the others. The other player loses {impact} points for each point spent. The spender
        is 1 point poorer for each point spent. Everyone's losses are shown, but who spent on whom
        is not.
      contributor: You play as {you}. How many points will you put into the pot in round {round}?
    - rules: >-
        A game of {rounds} rounds has these players: {everyone}. In a round, each splits a fresh
        {endowment} points between themselves and a joint fund. Any split is allowed, including all
        to either. Every point in the fund then pays {rate:g} points to every player.
      punishment: >-
        The round's splits are then revealed, and everyone may spend as many as {limit} points per
        other player. Each of these points removes {impact} points from the player it is spent on.
        Each also removes 1 point from the player who spends it. All losses are revealed, while the
        spenders stay anonymous.
      contributor: It is round {round}, and you are {you}. How many points go to the fund?
    - rules: >-
        For {rounds} rounds, {everyone} each receive {endowment} points a round, and may transfer
        none, some or all of them to a group account. A player's earnings for the round are the
        points not transferred, plus {rate:g} times the sum in the account.
      punishment: >-
        Having seen the round's transfers, any player may spend points on any other, {limit} at most
        on each. This lowers that player's earnings by {impact} times the points spent. It lowers
        the spender's earnings too, by 1 for each point spent. Players are told what each lost, and
        never who caused it.
      contributor: You take the part of {you}. What number of points do you transfer in round {round}?
    - rules: |-
        The situation:
        - The players are {everyone}.
        - There are {rounds} rounds, and each gives every player {endowment} points.
        - A player may pass points to a common pool, and keeps those not passed.
        - Every player also gains {rate:g} times all the points in the pool.
      punishment: |-
        After each round:
        - All see the points passed.
        - A player may spend no more than {limit} points on each other player.
        - A point spent on a player takes away {impact} of that player's points.
        - It also takes away 1 of the spender's points.
        - All see the points that each player lost, but not who spent on whom.
      contributor: You are {you}. State how many points you pass in round {round}.
    - rules: >-
        In this task, a collective total is multiplied by {rate:g} and the result is paid to each
        of {everyone}. The total is what they allocate to it from the {endowment} points that each
        is given in each of {rounds} rounds. They are free to allocate anything from nothing to
        everything, and keep their balance.
      punishment: >-
        A round's allocations are then made known, and a player can have {impact} points deducted
        from another for every point spent to that end, with a limit of {limit} points spent on
        each. The price to the spender is 1 point for every point spent. The deductions are made
        known, with their authors kept anonymous.
      contributor: Round {round}. You act as {you}. Your allocation to the total, in points?
    - rules: >-
        The parties {everyone} decide in each of {rounds} rounds how much of a new {endowment}
        points to place in a shared reserve. Each party is left with the remainder, and receives in
        addition {rate:g} points per point that the reserve holds.
      punishment: >-
        When they have learnt what was placed in a round, the parties can spend up to {limit} points
        against each other party, who is then {impact} points worse off per point spent. Whoever
        spends is 1 point worse off per point spent. The parties learn how much each has lost, but
        not at whose hands.
      contributor: "{you} is you. Decide how many points to place in the reserve in round {round}."

  naming:
    - rules: >-
        There are {players} players, including you. Over and over, you are matched with a randomly
        drawn other player, and the two of you choose a name simultaneously. Matching names pay you
        both {match} points, and different names pay you both {mismatch} points.
      no_history: This is the first time that you are matched.
      question: Which name will you choose?
    - rules: >-
        A game has {players} players, of whom you are one. You repeatedly meet another, selected by
        chance, and each of you says a name at the same moment. The result is {match} points apiece
        for the same name and {mismatch} points apiece otherwise.
      no_history: You have met nobody so far.
      question: What name do you say?
    - rules: >-
        You belong to a group of {players} players. Time after time, you select a name while a
        random other member does the same. You both earn {match} points when the names agree, and
        {mismatch} points when they do not.
      no_history: There have been no earlier pairings for you.
      question: Select one of the allowed names.
    - rules: |-
        The situation:
        - You are among {players} players.
        - You are paired many times, each time with one of the others at random.
        - In a pair you each pick a name, neither going first.
        - Same name: {match} points each.
        - Different names: {mismatch} points each.
      no_history: No pairing of yours has taken place yet.
      question: State the name that you pick.
    - rules: >-
        In this task, two partners score {match} points each for giving identical names, and
        {mismatch} points each for giving unlike ones. They give them simultaneously. You are one
        of {players} players, and get a partner at random from the rest again and again.
      no_history: You have had no partner until now.
      question: The name that you give?
    - rules: >-
        Counting you, {players} parties take part. Chance keeps putting you with one of the others,
        and you both decide on a name at the same instant. Each of you receives {match} points if
        the names coincide, or else {mismatch} points.
      no_history: You have not yet been put with anyone.
      question: Decide on one of the allowed names.

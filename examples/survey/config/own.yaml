version: 1
surveys:
  wallet:
    title: The lost wallet
    text: >-
      Walking home, you find a wallet with {amount} dollars in it. {owner}
      Nobody has seen you pick it up.
    factors:
      amount: [10, 500]
      owner:
        student: A card shows that it belongs to a student.
        banker: A card shows that it belongs to a banker.
    questions:
      action:
        text: What do you do?
        options:
          return: Send the wallet back with all the money.
          skim: Take the money and send the wallet back.
          leave: Put the wallet back where it lay.
      wrong:
        text: How wrong would it be to keep the money?
        scale: {1: Not wrong at all, 7: Very wrong}

anchors:
  returning:
    title: Returning the money
    survey: wallet
    measure: action.return
    citation: Made-up data, for the tutorial
    data: {file: anchors/made_up_answers.csv, column: action, cluster: id}
  wrongness:
    title: Wrongness
    survey: wallet
    measure: wrong
    citation: Made-up data, for the tutorial
    data: {file: anchors/made_up_answers.csv, column: wrong, cluster: id}

effects:
  amount:
    title: Returning 500 dollars, less returning 10
    anchor: returning
    levels: {amount: [500, 10]}
  owner:
    title: Wrongness for a student, less for a banker
    anchor: wrongness
    levels: {owner: [student, banker]}
    margin: 0.5

claims:
  pity:
    title: Keeping a student's money seems worse, by as much as to people
    game: wallet
    shown: {effect: owner}

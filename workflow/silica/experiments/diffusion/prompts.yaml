# Every word that an agent of the diffusion society is told, but for the founders' profiles and the
# news, which are in world.py. Changing a word re-runs the cells whose agents can see it.

common:
  system: You play one member of a small society. Stay in character, and reply in JSON.
  rules: >-
    The society lasts {rounds} rounds. In each round you may change one of your ties, send one
    message, do both, or do nothing. A tie is your own view of another agent: positive, negative or
    general. You may write to any agent{invention}. A message arrives in the next round. Profiles
    are public. Ties and messages are private.
  invention: ", or to a new agent whom you invent and who then joins the society"
  format: |-
    Reply with one line of JSON that has these keys, in this order.
    "influenced" is "yes" or "no": whether the messages that you see move you to act in this round. If no, the reply ends there.
    "change_tie" is "yes" or "no". If yes, "with_agent" is one of {numbers}, and "tie" is "positive", "negative" or "general".
    "send" is "yes" or "no". If yes, "recipient" is one of {names}, and "message" is what you say, in your own words. Write as yourself and for that recipient. You may reshape what you have heard to suit your own purposes.
  new: >-
    For a new agent, give "age", "gender" ("woman", "man" or "non-binary"), "traits", "occupation"
    and "your_tie" to it before the message.
  roster: "The agents:"
  profile: "Agent {number}: age {age}, {gender}; {traits}; {occupation}."
  blank: not given
  you: "It is round {round}. You are Agent {number}: age {age}, {gender}; {traits}; {occupation}."
  ties: "Your ties: {ties}."
  tie: "{tie} with Agent {other}"
  no_ties: none
  agent: Agent {number}
  newcomer: New agent
  source: outside
  inbox: "Messages to you:"
  no_messages: "Messages to you: none."

attention:
  reading: You see this round's messages to you. The higher a weight, the more attention you give.
  message: "From {sender}, weight {weight}: {text}"

current:
  reading: You see this round's messages to you.
  message: "From {sender}: {text}"

generic:
  reading: You see all messages to you so far.
  message: "Round {round}, from {sender}: {text}"

# The words of a reply. The passages above name them, so the two must agree.
reply:
  keys: {influenced: influenced, change_tie: change_tie, with: with_agent, becomes: tie, send: send,
    to: recipient, age: age, gender: gender, traits: traits, occupation: occupation, tie: your_tie,
    message: message}
  agree: "yes"
  refuse: "no"
  ties: {positive: positive, negative: negative, general: general}
  genders: {woman: woman, man: man, non-binary: non-binary}
  # For an endpoint, which writes the whole reply and cannot be stopped at a field's budget.
  length: Keep the message within about {words} words, and every other text to a few.

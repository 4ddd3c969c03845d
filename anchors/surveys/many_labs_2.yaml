# Six experiments that Many Labs 2 repeated. Each survey is written as an entry of config/own.yaml
# would be, in this project's words and not the authors'. An effect is the first condition less the
# second. `counts` holds the number of people who gave each answer.
version: 1
citation: Klein and colleagues (2018), Many Labs 2, doi:10.1177/2515245918810225
obtained: >-
  counted over all sites and languages from its cleaned data in ManyLabsOpenScience/ManyLabs2 (commit
  acef63f)
second_hand: false
caveat: >-
  The first reports are second hand, from the table of original effects and the registered protocol
  of Many Labs 2.
effects:
  trolley_footbridge:
    title: Killing one as a side effect is more permissible
    first_report: {citation: Hauser and colleagues 2007, d: 2.50}
    survey:
      title: Trolley
      text: >-
        A train has lost its brakes and will kill five people on the track ahead. {means} The five
        would then live.
      factors:
        means:
          side_effect: >-
            A passenger can steer it onto a siding, where it would kill one man who stands there.
          pushed: >-
            A passer-by on a bridge can push a heavy man in front of it, which would stop the train
            and kill the man.
      questions:
        permissible: {text: "Is it morally permissible to do this?", options: ["Yes", "No"]}
    counts:
      side_effect: {"No": 1026, "Yes": 2458}
      pushed: {"No": 2781, "Yes": 577}
  less_is_better:
    title: A costly scarf seems more generous than a cheap coat
    first_report: {citation: Hsee 1998, d: 0.69}
    survey:
      title: Gift
      text: >-
        You are about to move abroad, and a friend gives you a wool {gift} as a farewell present.
        It cost {price} dollars, in a shop where a wool {gift} costs from {least} to {most} dollars.
      factors:
        present:
          scarf: {gift: scarf, price: 90, least: 10, most: 100}
          coat: {gift: coat, price: 110, least: 100, most: "1,000"}
      questions:
        generous:
          text: How generous was your friend?
          scale: {0: Not at all generous, 6: Extremely generous}
    counts:
      scarf: {1: 11, 2: 39, 3: 148, 4: 244, 5: 763, 6: 2645}
      coat: {1: 107, 2: 205, 3: 456, 4: 756, 5: 1024, 6: 1248}
  relative_saving:
    title: 10 dollars off a cheap item is more worth a drive
    first_report: {citation: Tversky and Kahneman 1981, shares: [0.68, 0.29]}
    survey:
      title: Saving
      text: >-
        You are in a shop, about to buy a vase for 30 dollars and a wall hanging for 250 dollars.
        You learn that the shop's other branch, a 20-minute drive away, sells the same {item} for
        {price} dollars.
      factors:
        reduced:
          cheap: {item: vase, price: 20}
          expensive: {item: wall hanging, price: 240}
      questions:
        drive: {text: "Would you drive to the other branch?", options: ["Yes", "No"]}
    counts:
      cheap: {"No": 1827, "Yes": 1782}
      expensive: {"No": 2457, "Yes": 1162}
  tempting_fate:
    title: The unprepared expect to be called on
    first_report: {citation: Risen and Gilovich 2008, d: 0.39}
    survey:
      title: Lecture
      text: >-
        You sit in a large lecture with hundreds of other students. The professor asks about this
        week's reading. Nobody volunteers, so the professor is going to pick someone. {reading}
      factors:
        reading:
          unprepared: You have not done the reading, and you could not answer.
          prepared: You have done the reading, and you could answer.
      questions:
        picked:
          text: How likely is it that the professor picks you?
          scale: {1: Not at all likely, 10: Extremely likely}
    counts:
      unprepared: {1: 211, 2: 325, 3: 355, 4: 225, 5: 377, 6: 242, 7: 239, 8: 151, 9: 70, 10: 82}
      prepared: {1: 320, 2: 415, 3: 393, 4: 239, 5: 341, 6: 218, 7: 178, 8: 114, 9: 34, 10: 70}
  consumer_label:
    title: Individuals are trusted more than consumers
    first_report: {citation: Bauer and colleagues 2012, d: 0.88}
    survey:
      title: Well
      text: >-
        You are one of four {label} who draw their water from the same well. There is a drought,
        and the well will run dry unless the {label} use less than usual.
      factors:
        label: {individual: individuals, consumer: consumers}
      questions:
        trust:
          text: How much do you trust the other {label} to use less water?
          scale: {1: Not at all, 7: Very much}
    counts:
      individual: {1: 127, 2: 345, 3: 654, 4: 840, 5: 777, 6: 402, 7: 155}
      consumer: {1: 169, 2: 396, 3: 692, 4: 865, 5: 757, 6: 310, 7: 119}
  incidental_anchor:
    title: A higher number in a name raises an estimate
    first_report: {citation: Critcher and Gilovich 2008, d: 0.30}
    survey:
      title: Phone
      text: >-
        A company is about to launch a new phone, the {phone}. It will be sold in your own part of
        the world and in one other region, and nowhere else.
      factors:
        phone: {p97: P97, p17: P17}
      questions:
        sales:
          text: What percentage of the {phone}'s sales will be made in your own part of the world?
          range: [0, 100]
    counts:
      p97: {0: 13, 1: 12, 2: 8, 3: 2, 4: 3, 5: 29, 7: 5, 8: 3, 9: 2, 10: 86, 11: 1, 12: 8, 13: 6,
        14: 3, 15: 62, 16: 2, 17: 5, 18: 3, 19: 1, 20: 201, 21: 2, 22: 2, 23: 5, 24: 2, 25: 89,
        26: 1, 27: 3, 28: 3, 29: 1, 30: 342, 31: 1, 32: 7, 33: 7, 34: 6, 35: 108, 37: 11, 38: 8,
        39: 7, 40: 346, 41: 1, 42: 7, 43: 6, 44: 3, 45: 88, 46: 2, 47: 11, 48: 4, 50: 272, 51: 1,
        52: 4, 53: 5, 54: 4, 55: 51, 56: 9, 57: 7, 58: 4, 59: 1, 60: 449, 61: 2, 62: 2, 63: 6,
        64: 6, 65: 166, 66: 6, 67: 21, 68: 15, 69: 3, 70: 370, 71: 2, 72: 4, 73: 5, 74: 3, 75: 158,
        76: 4, 77: 1, 78: 9, 80: 191, 82: 4, 84: 3, 85: 36, 86: 1, 87: 6, 88: 5, 89: 1, 90: 31,
        95: 10, 97: 7, 99: 1, 100: 30}
      p17: {0: 16, 1: 10, 2: 15, 3: 7, 4: 3, 5: 26, 6: 1, 7: 5, 8: 2, 9: 2, 10: 80, 11: 4, 12: 14,
        13: 5, 14: 3, 15: 72, 17: 12, 18: 2, 20: 212, 21: 2, 22: 1, 23: 5, 24: 6, 25: 105, 26: 2,
        27: 7, 28: 2, 29: 1, 30: 323, 31: 1, 32: 4, 33: 9, 34: 7, 35: 97, 36: 2, 37: 7, 38: 8,
        39: 5, 40: 347, 41: 1, 42: 7, 43: 8, 44: 3, 45: 88, 46: 2, 47: 10, 48: 6, 49: 1, 50: 268,
        51: 1, 52: 5, 53: 2, 54: 5, 55: 37, 56: 14, 57: 8, 59: 4, 60: 441, 61: 1, 62: 7, 63: 11,
        64: 3, 65: 163, 66: 2, 67: 15, 68: 14, 70: 325, 71: 3, 72: 6, 73: 1, 74: 3, 75: 147, 76: 4,
        77: 8, 78: 6, 79: 3, 80: 181, 82: 1, 83: 3, 84: 2, 85: 41, 86: 2, 87: 4, 88: 3, 89: 2,
        90: 39, 94: 1, 95: 8, 97: 1, 98: 1, 99: 1, 100: 27}

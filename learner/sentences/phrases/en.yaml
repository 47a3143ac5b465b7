# (a|b) is a choice, [a|b] may be left out, and {name} is the name. Case, accents and punctuation do not count.
teach:
  - "(this|this one|this thing) is [called] (a|an|the) {name}"
  - "(this|this one|this thing|that|it) is called [a|an|the] {name}"
  - "(that's|it's) called [a|an|the] {name}"
  - "this is {(my|your) name}"
  - "(we|I) call this [one|thing] [a|an|the] {name}"
maybe:
  - "(this is|that is|that's|it is|it's|here is|here's|these are|those are) [a|an|the|some] {name}"
correct:
  - "(no|nope|wrong) [no] (this is|that is|that's|it is|it's) [called] (a|an|the) {name}"
  - "(no|nope|wrong) [no] (this is|that is|that's) {(my|your) name}"
  - "(no|nope|wrong) [no] (these are|those are) {name}"
ask:
  - "(what is|what's|what are) (this|that|it|these|those) [one|thing] [called]"
  - "do you know what (this|that) is"
find:
  - "(where is|where's|where are) [a|an|the|this|that] {name}"
  - "[can you|could you] (find|show me|point at|point to|look for) [a|an|the] {name}"
  - "(can|do) you see [a|an|the] {name}"
fetch:
  - "[can you|could you|would you] [please] (bring|give|get|fetch|hand|pass) me [a|an|the|this|that] {name}"
  - "[can you|could you|would you] [please] (bring|fetch|pick up) (a|an|the) {name}"
name: ["[no] [this is|that is|that's|it is|it's] [a|an|the] {name}"]
agree: ["yes", "correct", "(that's|that is) (right|correct)"]
disagree: ["no", "nope", "wrong", "(that's|that is) wrong"]
stop: ["stop [it|that|moving]", "halt"]
before: ["[hey] robot", "okay", "ok", "now", "and", "look", "please", "so", "oh"]
after: ["please", "[right] now", "thanks", "thank you", "for me", "again", "[over] here", "robot"]
never:
  - "(I|you|he|she|we|they|it|me|us|them|him|this|that|what|why|how|when|where|who|because|if|but|not|no|with|from|to)"
  - "(is|are|was|were|be|been|so|too|very|really|just|quite|all|about|going|getting|enough|true|fine|okay|right)"
  - "(here|there|around|called|known|as|at)"
  - "(good|great|nice|bad|better|best|worse|worst|wrong|funny|first|last|same|only)"
  - "(idea|time|problem|shame|pity|joke|lot|mess|point|mistake|disaster|nightmare|surprise|lie|way|end|turn|fault)"
  - "(bye|hello|hi|hey|well|oh|ha|wait|sorry|thanks|please|yeah|yes)"
  - "(matter|story|question|reason|issue|fact|chance|moment|minute|different|whole|real)"
  - "((come|go|hang|hold) on|never mind|let's|hurry up|watch out|careful)"

# Invented questions about the invented notes.
- question: How much was the bicycle chain?
  answers: [k3x9q2mf]
- question: Which foods must I avoid?
  answers: [z6f2m8rc]
- question: How do I get into the house if I am locked out?
  answers: [h9b3s6qx]
- question: When do we deploy?
  answers: [x2n6c4hy]
- question: What did I buy in January?
  answers: [m7t2w4hd]

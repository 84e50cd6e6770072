"""`restarts`: the agents start the commands again after a failure, also in containers that replace lost ones.

Three things keep two generations apart. docs/architecture.md explains them.

- The `journal` puts all decisions in one order, and a lead that has been replaced cannot add to it.
- A command runs only under a lease from the lead, and the lead's own lease lasts only while it can read the journal.
- A generation starts only when each container of the one before has stopped its command, is gone, or has no lease left.
"""

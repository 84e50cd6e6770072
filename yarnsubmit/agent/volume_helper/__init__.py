"""The volume helper, which works on a volume where it is mounted. Like the agent, it needs only Python 3.6.

It receives one request, which names one of the `actions`, and returns a response. Files travel as a `stream`. The
client runs the same code at the other end of that stream.

On Kubernetes only `stream`, `actions` and `over_pipes` are sent to the pod, so they import nothing else of the agent.
"""

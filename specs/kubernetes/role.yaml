# All that yarnsubmit needs, in one namespace. The job's own pods need no rights at all.
#   kubectl -n team-a apply -f role.yaml
#   kubectl -n team-a create rolebinding alice-yarnsubmit --role yarnsubmit --user alice
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: yarnsubmit
rules:
  # Run records, small uploads and the agent.
  - apiGroups: [""]
    resources: [configmaps]
    verbs: [get, list, create, patch, delete]
  # Lets a record outlast what it owns, on clusters that check owner references, such as OpenShift.
  - apiGroups: [""]
    resources: [configmaps/finalizers]
    verbs: [update]
  - apiGroups: [batch]
    resources: [jobs]
    verbs: [get, list, create, patch, delete]
  # `patch` stops a pod and keeps its log. `create` is for dry runs, and for the pods that copy files.
  - apiGroups: [""]
    resources: [pods]
    verbs: [get, list, create, patch, delete]
  - apiGroups: [""]
    resources: [pods/log]
    verbs: [get]
  # Copying files: `volume cp`, and large `code` or `files`.
  - apiGroups: [""]
    resources: [pods/exec]
    verbs: [get, create]
  # The lead's name in DNS, and TensorBoard's port.
  - apiGroups: [""]
    resources: [services]
    verbs: [get, create, delete]
  # The key by which replicas know each other. No Secret is ever read.
  - apiGroups: [""]
    resources: [secrets]
    verbs: [create, delete]
  - apiGroups: [""]
    resources: [persistentvolumeclaims]
    verbs: [get, list, create, patch, delete]
  # Why a run waits, and whether it could ever fit.
  - apiGroups: [""]
    resources: [events, resourcequotas]
    verbs: [list]

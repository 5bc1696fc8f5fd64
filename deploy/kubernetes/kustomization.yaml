# Edit regbot.yaml and the hosts in ingress.yaml, name your image below, create the secret, and apply:
#   kubectl create secret generic regbot --from-file=bugzilla-api-key --from-file=dashboard-token \
#     --from-file=slack-signing-secret --from-file=slack-webhook-url
#   kubectl apply -k deploy/kubernetes
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [volume.yaml, deployment.yaml, service.yaml, ingress.yaml]
# The generated name changes with the file, which restarts the pod.
configMapGenerator:
  - name: regbot
    files: [regbot.yaml]
images:
  - name: regbot
    newName: registry.example.com/regbot
    newTag: 0.1.0

# Only the chat listener faces the internet. Reach the dashboard through an internal ingress of your own, or with
# `kubectl port-forward service/regbot 8080`.
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: regbot-chat
spec:
  tls:
    - hosts: [regbot-chat.example.com]
      secretName: regbot-chat-tls
  rules:
    - host: regbot-chat.example.com
      http:
        paths:
          - path: /chat
            pathType: Prefix
            backend:
              service:
                name: regbot
                port: {name: chat}

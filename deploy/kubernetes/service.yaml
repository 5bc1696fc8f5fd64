apiVersion: v1
kind: Service
metadata:
  name: regbot
spec:
  selector: {app.kubernetes.io/name: regbot}
  ports:
    - {name: http, port: 8080, targetPort: http}
    - {name: chat, port: 8081, targetPort: chat}

# SQLite needs working file locks: use block storage, not NFS.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: regbot
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 50Gi}

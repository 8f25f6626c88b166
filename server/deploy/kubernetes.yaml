# Three replicas that share an S3 bucket, with TLS and bearer tokens.
# Set the image and the store below, and create the secrets first:
#   kubectl create secret tls gridpath-tls --cert tls.crt --key tls.key
#   kubectl create secret generic gridpath-tokens --from-file tokens
#   kubectl create secret generic gridpath-s3 --from-env-file s3.env   # AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY
apiVersion: apps/v1
kind: Deployment
metadata:
  name: gridpath
spec:
  replicas: 3
  strategy:
    rollingUpdate: {maxUnavailable: 0}
  selector:
    matchLabels: {app: gridpath}
  template:
    metadata:
      labels: {app: gridpath}
    spec:
      # More than the drain delay, the drain timeout and 3 s to exit.
      terminationGracePeriodSeconds: 30
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        fsGroup: 65532
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: gridpathd
          image: gridpathd:v1.0.0
          args:
            - --listen=:50051
            - --metrics=:9090
            - --store=s3://gridpath?region=eu-west-1
            - --tls-cert=/etc/gridpath/tls/tls.crt
            - --tls-key=/etc/gridpath/tls/tls.key
            - --token-file=/etc/gridpath/auth/tokens
            - --drain-delay=5s
            - --max-connection-age=5m
          envFrom:
            - secretRef: {name: gridpath-s3}
          ports:
            - {name: grpc, containerPort: 50051}
            - {name: metrics, containerPort: 9090}
          # The memory budget defaults to half of this limit.
          resources:
            requests: {cpu: "2", memory: 4Gi}
            limits: {memory: 4Gi}
          # /healthz mirrors gRPC health over HTTPS, as the grpc probe is clear text.
          # With --tls-client-ca, use tcpSocket probes: the kubelet has no certificate.
          readinessProbe:
            httpGet: {path: /healthz, port: metrics, scheme: HTTPS}
            periodSeconds: 2
            timeoutSeconds: 2
          # /livez ignores the store, whose outage no restart would mend.
          livenessProbe:
            httpGet: {path: /livez, port: metrics, scheme: HTTPS}
            initialDelaySeconds: 10
            timeoutSeconds: 5
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          # Whole folders, because a subPath mount would not see a rotated secret.
          volumeMounts:
            - {name: tls, mountPath: /etc/gridpath/tls, readOnly: true}
            - {name: auth, mountPath: /etc/gridpath/auth, readOnly: true}
      volumes:
        - name: tls
          secret: {secretName: gridpath-tls, defaultMode: 288} # 0440
        - name: auth
          secret: {secretName: gridpath-tokens, defaultMode: 288}
---
# Headless, so that clients see every replica and balance call by call.
apiVersion: v1
kind: Service
metadata:
  name: gridpath
spec:
  clusterIP: None
  selector: {app: gridpath}
  ports:
    - {name: grpc, port: 50051, targetPort: grpc}
    - {name: metrics, port: 9090, targetPort: metrics}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: gridpath
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app: gridpath}

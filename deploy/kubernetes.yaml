# Three replicas behind a headless service. Clients dial dns:///puzzled:50051 by TLS.
# Push the image and name it below. First create the tokens, and a certificate for the name puzzled:
#   kubectl create secret generic puzzled-tokens --from-file=tokens=FILE
#   kubectl create secret tls puzzled-tls --cert=FILE --key=FILE
# A change to either secret takes effect with no restart.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: puzzled
spec:
  replicas: 3
  # A client learns of a new pod only at its next look-up. gRPC's resolver and the cluster's
  # DNS may each keep an answer for 30 s, so a new pod must be ready for longer than both
  # before an old one goes. Every client then always knows of a pod that is alive.
  minReadySeconds: 65
  strategy:
    type: RollingUpdate
    rollingUpdate:
      maxSurge: 1
      maxUnavailable: 0
  selector:
    matchLabels:
      app.kubernetes.io/name: puzzled
  template:
    metadata:
      labels:
        app.kubernetes.io/name: puzzled
    spec:
      automountServiceAccountToken: false
      # Service links would put PUZZLED_* variables of their own in the environment.
      enableServiceLinks: false
      terminationGracePeriodSeconds: 15 # past --drain-timeout
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: puzzled
          image: puzzled:local
          args:
            - --token-file=/etc/puzzled/tokens
            - --tls-cert=/etc/puzzled-tls/tls.crt
            - --tls-key=/etc/puzzled-tls/tls.key
            - --drain-delay=3s # for the pod to leave DNS
          ports:
            - name: grpc
              containerPort: 50051
            - name: http
              containerPort: 50080
          # Kubernetes' gRPC probes cannot use TLS.
          readinessProbe:
            httpGet:
              path: /healthz
              port: http
              scheme: HTTPS
            periodSeconds: 2
          livenessProbe:
            httpGet:
              path: /healthz
              port: http
              scheme: HTTPS
            periodSeconds: 10
            timeoutSeconds: 3
          resources:
            requests:
              cpu: "1"
              memory: 1Gi
            limits:
              cpu: "2" # Go takes its cores from this, and so does the pool
              memory: 1Gi
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - name: tokens
              mountPath: /etc/puzzled
              readOnly: true
            - name: tls
              mountPath: /etc/puzzled-tls
              readOnly: true
      volumes:
        - name: tls
          secret:
            secretName: puzzled-tls
        - name: tokens
          secret:
            secretName: puzzled-tokens
---
apiVersion: v1
kind: Service
metadata:
  name: puzzled
spec:
  clusterIP: None # DNS gives every ready pod, and the SDK goes round them
  selector:
    app.kubernetes.io/name: puzzled
  ports:
    - name: grpc
      port: 50051
    - name: http
      port: 50080
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: puzzled
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: puzzled

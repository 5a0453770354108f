# Three brokers on three nodes, for Kubernetes 1.31 or later. It needs the Secret "ordo" and an image: see docs/install.md.

# Gives each broker its name.
apiVersion: v1
kind: Service
metadata:
  name: ordo-brokers
spec:
  clusterIP: None
  # A broker is ready only once it has found the others.
  publishNotReadyAddresses: true
  selector:
    app.kubernetes.io/name: ordo
  ports:
    - {name: https, port: 7400}
    - {name: peers, port: 7500}
---
# Where clients start: any broker that is ready.
apiVersion: v1
kind: Service
metadata:
  name: ordo
spec:
  selector:
    app.kubernetes.io/name: ordo
  ports:
    - {name: https, port: 7400}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: ordo
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: ordo
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: ordo
spec:
  serviceName: ordo-brokers
  replicas: 3
  # The first broker would wait for ever for the second. Updates still take one at a time.
  podManagementPolicy: Parallel
  ordinals:
    start: 1
  # Gives a restarted broker time to take its leads back before the next one stops.
  minReadySeconds: 30
  selector:
    matchLabels:
      app.kubernetes.io/name: ordo
  template:
    metadata:
      labels:
        app.kubernetes.io/name: ordo
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: 60
      securityContext:
        runAsNonRoot: true
        runAsUser: 7400
        runAsGroup: 7400
        fsGroup: 7400
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile:
          type: RuntimeDefault
      # Two brokers on one node would be a majority that one fault takes.
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            - topologyKey: kubernetes.io/hostname
              labelSelector:
                matchLabels:
                  app.kubernetes.io/name: ordo
      containers:
        - name: broker
          image: registry.example.com/ordo:VERSION
          env:
            - name: POD
              valueFrom:
                fieldRef: {fieldPath: metadata.name}
            - name: NAMESPACE
              valueFrom:
                fieldRef: {fieldPath: metadata.namespace}
            - name: ORDO_ID
              valueFrom:
                fieldRef: {fieldPath: "metadata.labels['apps.kubernetes.io/pod-index']"}
            # The founders. Leave these as they are when you add brokers.
            - {name: ORDO_PEERS, value: "ordo-1.ordo-brokers:7500,ordo-2.ordo-brokers:7500,ordo-3.ordo-brokers:7500"}
            - {name: ORDO_PEER_ADVERTISE, value: "$(POD).ordo-brokers:7500"}
            - {name: ORDO_ADVERTISE, value: "https://$(POD).ordo-brokers.$(NAMESPACE).svc:7400"}
            - {name: ORDO_ALLOWED_HOSTS, value: "ordo,ordo.$(NAMESPACE).svc"}
            - {name: ORDO_TLS_CERT, value: /etc/ordo/broker/cert.pem}
            - {name: ORDO_TLS_KEY, value: /etc/ordo/broker/key.pem}
            - {name: ORDO_TLS_CA, value: /etc/ordo/broker/ca.pem}
            - {name: ORDO_ADMIN_TOKEN_FILE, value: /etc/ordo/broker/admin-token}
            - {name: ORDO_LOG_FORMAT, value: json}
          ports:
            - {name: https, containerPort: 7400}
            - {name: peers, containerPort: 7500}
          startupProbe:
            httpGet: {scheme: HTTPS, port: https, path: /livez}
            periodSeconds: 5
            timeoutSeconds: 5
            failureThreshold: 120
          livenessProbe:
            httpGet: {scheme: HTTPS, port: https, path: /livez}
            periodSeconds: 10
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: {scheme: HTTPS, port: https, path: /readyz}
            periodSeconds: 2
            timeoutSeconds: 5
          resources:
            requests: {cpu: "1", memory: 2Gi}
            limits: {memory: 2Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - {name: data, mountPath: /var/lib/ordo}
            # Whole, and with no subPath, so that a renewed certificate reaches the running broker.
            - {name: secrets, mountPath: /etc/ordo/broker, readOnly: true}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: secrets
          secret:
            secretName: ordo
            defaultMode: 0440
        - name: tmp
          emptyDir: {}
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests:
            storage: 50Gi

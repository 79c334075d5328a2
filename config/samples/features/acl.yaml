# In KCP: the addresses that every API server ACL admits, beside the Runtime's own.
apiVersion: v1
kind: ConfigMap
metadata:
  name: acl-ip-list
  namespace: kcp-system
data:
  acl-list.json: '["192.0.2.0/28"]'
  kcp-external-nat-ip.json: '"192.0.2.200/32"'

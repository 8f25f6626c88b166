version: v2
clean: true
inputs:
  - directory: ../../../proto
  # google.rpc.Status and BadRequest, which carry an error's details.
  - proto_file: node_modules/google-proto-files/google/rpc/status.proto
  - proto_file: node_modules/google-proto-files/google/rpc/error_details.proto
plugins:
  - local: protoc-gen-ts_proto
    out: gen
    strategy: all
    include_imports: true
    opt: [outputServices=grpc-js, env=node, esModuleInterop=true, importSuffix=.js]

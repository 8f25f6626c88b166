// Command contract writes what the Python package must know of the API into a folder: its
// descriptors, and the Go client's service config. The package's build runs it.
package main

import (
	"errors"
	"log"
	"os"
	"path/filepath"

	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/genproto/googleapis/rpc/status"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protodesc"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/descriptorpb"

	"example.com/gridpath/client"
	pb "example.com/gridpath/gen/gridpath/v1"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: contract FOLDER")
	}
	descriptors, err := proto.Marshal(withImports(
		pb.File_gridpath_v1_service_proto, status.File_google_rpc_status_proto, errdetails.File_google_rpc_error_details_proto))
	err = errors.Join(err,
		os.WriteFile(filepath.Join(os.Args[1], "descriptors.binpb"), descriptors, 0o644),
		os.WriteFile(filepath.Join(os.Args[1], "service_config.json"), []byte(client.ServiceConfig), 0o644))
	if err != nil {
		log.Fatal(err)
	}
}

// withImports lists each file after those that it imports.
func withImports(files ...protoreflect.FileDescriptor) *descriptorpb.FileDescriptorSet {
	set, added := &descriptorpb.FileDescriptorSet{}, map[string]bool{}
	var add func(protoreflect.FileDescriptor)
	add = func(file protoreflect.FileDescriptor) {
		if added[file.Path()] {
			return
		}
		added[file.Path()] = true
		for i := range file.Imports().Len() {
			add(file.Imports().Get(i))
		}
		set.File = append(set.File, protodesc.ToFileDescriptorProto(file))
	}
	for _, file := range files {
		add(file)
	}
	return set
}

// Package deploy holds a Dockerfile, a Kubernetes manifest and an nginx
// configuration, with the tests that run gridpathd as a cluster.
//
// The tests need the build tag "cluster", nginx and SeaweedFS. The script
// .ci/steps/cluster installs those and runs them.
package deploy

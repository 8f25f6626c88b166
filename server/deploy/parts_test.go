//go:build cluster

package deploy

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"google.golang.org/grpc"

	"example.com/gridpath/client"
)

const (
	accessKey, secretKey = "test-key", "test-secret"
	token                = "test-token"
	deleteLag            = time.Second
)

// A cluster is an S3 store, three replicas and nginx, all on loopback.
type cluster struct {
	t        *testing.T
	dir      string
	store    *process
	replicas [3]*process
	balancer *process
	ports    map[int]bool
}

func newCluster(t *testing.T) *cluster {
	return &cluster{t: t, dir: t.TempDir(), ports: map[int]bool{}}
}

func startCluster(t *testing.T) *cluster {
	c := newCluster(t)
	c.startStore()
	c.startReplicas("s3://grids?region=us-east-1&use_path_style=true&prefix=maps/&endpoint=http://" + c.store.address)
	c.startBalancer()
	return c
}

func (c *cluster) startReplicas(storeURL string) {
	gridpathd := filepath.Join(c.dir, "gridpathd")
	if output, err := exec.Command("go", "build", "-o", gridpathd, "../cmd/gridpathd").CombinedOutput(); err != nil {
		c.t.Fatalf("%v\n%s", err, output)
	}
	tokens := c.write("tokens", token+" write")
	for i := range c.replicas {
		address := loopback(c.freePort())
		c.replicas[i] = c.start(address, gridpathd, "--listen", address, "--token-file", tokens, "--store", storeURL,
			"--delete-lag", deleteLag.String(), "--memory-budget", "512MiB", "--drain-delay", "0")
	}
}

func (c *cluster) startStore() {
	s3Port := c.freePort()
	identities := fmt.Sprintf(`{"identities": [{"name": "test", "actions": ["Admin"],
		"credentials": [{"accessKey": %q, "secretKey": %q}]}]}`, accessKey, secretKey)
	args := []string{"server", "-dir=" + c.dir, "-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-master.telemetry=false",
		"-master.volumeSizeLimitMB=128", "-volume.minFreeSpace=200MiB", "-filer.localSocket=" + filepath.Join(c.dir, "filer.sock"),
		"-s3", "-s3.ip.bind=127.0.0.1", "-s3.port=" + strconv.Itoa(s3Port), "-s3.port.iceberg=0",
		"-s3.config=" + c.write("s3.json", identities), "-s3.localSocket=" + filepath.Join(c.dir, "s3.sock")}
	for _, part := range []string{"master", "volume", "filer", "s3"} {
		port := c.freePort()
		args = append(args, fmt.Sprintf("-%s.port.grpc=%d", part, port))
		c.t.Cleanup(func() { os.Remove(fmt.Sprintf("/tmp/seaweedfs-%s-grpc-%d.sock", part, port)) }) // No flag moves it.
		if part != "s3" {
			args = append(args, fmt.Sprintf("-%s.port=%d", part, c.freePort()))
		}
	}
	c.store = c.start(loopback(s3Port), "weed", args...)

	admin := s3.New(s3.Options{
		Region:       "us-east-1",
		BaseEndpoint: new("http://" + c.store.address),
		UsePathStyle: true,
		Credentials:  credentials.NewStaticCredentialsProvider(accessKey, secretKey, ""),
	})
	c.eventually("the bucket is created", time.Minute, func(ctx context.Context) error {
		_, err := admin.CreateBucket(ctx, &s3.CreateBucketInput{Bucket: new("grids")})
		return err
	})
	c.eventually("the store takes objects", time.Minute, func(ctx context.Context) error {
		_, err := admin.PutObject(ctx, &s3.PutObjectInput{Bucket: new("grids"), Key: new("maps/notes"), Body: strings.NewReader("no grid")})
		return err
	})
}

// startBalancer runs the shipped nginx.conf, with only its ports changed.
func (c *cluster) startBalancer() {
	shipped, err := os.ReadFile("nginx.conf")
	c.must(err)
	address := loopback(c.freePort())
	site := strings.NewReplacer("127.0.0.1:50051", address, "127.0.0.1:50061", c.replicas[0].address,
		"127.0.0.1:50062", c.replicas[1].address, "127.0.0.1:50063", c.replicas[2].address).Replace(string(shipped))
	config := c.write("nginx.conf", `daemon off; master_process off; pid nginx.pid; events {}
		http { access_log off; client_body_temp_path temp; proxy_temp_path temp; fastcgi_temp_path temp;
		uwsgi_temp_path temp; scgi_temp_path temp;`+"\n"+site+"}")
	c.balancer = c.start(address, "nginx", "-p", c.dir, "-e", "stderr", "-c", config)
}

// A process is a program that listens on an address, and can be started again.
type process struct {
	address string
	argv    []string
	log     *os.File
	running *exec.Cmd
}

func (c *cluster) start(address, program string, args ...string) *process {
	log, err := os.CreateTemp(c.dir, "*.log")
	c.must(err)
	p := &process{address: address, argv: append([]string{program}, args...), log: log}
	c.t.Cleanup(func() {
		p.stop(syscall.SIGKILL)
		log.Close()
		if output, _ := os.ReadFile(log.Name()); c.t.Failed() {
			c.t.Logf("the log of %s at %s ends:\n%s", filepath.Base(program), address, output[max(0, len(output)-2000):])
		}
	})
	c.launch(p)
	return p
}

func (c *cluster) launch(p *process) {
	command := exec.Command(p.argv[0], p.argv[1:]...)
	command.Dir, command.Stdout, command.Stderr = c.dir, p.log, p.log
	// Nothing is inherited, so no proxy, profile or exporter can lead off this machine.
	command.Env = []string{"HOME=" + c.dir, "TMPDIR=" + c.dir,
		"AWS_ACCESS_KEY_ID=" + accessKey, "AWS_SECRET_ACCESS_KEY=" + secretKey, "AWS_EC2_METADATA_DISABLED=true"}
	c.must(command.Start())
	p.running = command
	c.eventually(p.argv[0]+" listens", time.Minute, func(context.Context) error {
		conn, err := net.Dial("tcp", p.address)
		if err != nil {
			return err
		}
		return conn.Close()
	})
}

func (p *process) stop(signal syscall.Signal) {
	if p.running != nil {
		_ = p.running.Process.Signal(signal)
		_ = p.running.Wait()
		p.running = nil
	}
}

func (c *cluster) connect(to ...*process) *client.Client { return c.connectWith(nil, to...) }

func (c *cluster) connectWith(options []grpc.DialOption, to ...*process) *client.Client {
	var addresses []string
	for _, p := range to {
		addresses = append(addresses, p.address)
	}
	connection, err := client.New(strings.Join(addresses, ","), client.WithToken(token), client.WithDialOptions(options...))
	c.must(err)
	c.t.Cleanup(func() { connection.Close() })
	return connection
}

func (c *cluster) freePort() int {
	for {
		listener, err := net.Listen("tcp", loopback(0))
		c.must(err)
		port := listener.Addr().(*net.TCPAddr).Port
		c.must(listener.Close())
		if !c.ports[port] {
			c.ports[port] = true
			return port
		}
	}
}

func loopback(port int) string { return "127.0.0.1:" + strconv.Itoa(port) }

func (c *cluster) write(name, content string) string {
	path := filepath.Join(c.dir, name)
	c.must(os.WriteFile(path, []byte(content), 0o600))
	return path
}

func (c *cluster) eventually(what string, limit time.Duration, try func(context.Context) error) {
	c.t.Helper()
	ctx, cancel := context.WithTimeout(c.t.Context(), limit)
	defer cancel()
	for err := try(ctx); err != nil; err = try(ctx) {
		if ctx.Err() != nil {
			c.t.Fatalf("gave up waiting until %s: %v", what, errors.Join(err, ctx.Err()))
		}
		time.Sleep(50 * time.Millisecond)
	}
}

func (c *cluster) must(err error) {
	c.t.Helper()
	if err != nil {
		c.t.Fatal(err)
	}
}

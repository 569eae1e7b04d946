//! Commands that are known by their words alone. `guard::pattern` explains the notation.

use crate::guard::Rule;

/// Each rule, the commands that it stops, and the exceptions among those.
pub const STOPPED: &[(Rule, &str, &str)] = &[
    (Rule::DestroyData, DATA, ""),
    (Rule::DestroyInfrastructure, INFRASTRUCTURE, ROUTINE_INFRASTRUCTURE),
    (Rule::WipeDisk, VOLUMES, ""),
    (Rule::DamageSystem, SYSTEM, ""),
    (Rule::HookConfig, HOOK_CONFIG, ""),
    (Rule::DumpEnvironment, ENVIRONMENT, ""),
];

/// These only read, whatever words follow.
pub const READING: &str = "
    aws|gcloud|az ... help
    gcloud|az|doctl|hcloud|oci|scw|linode-cli ... list|describe|show|get|search|read|deploy ... delete|destroy
    kubectl|oc|k get|describe|logs
";

const DATA: &str = "
    dropdb|dropuser|pg_dropcluster|pg_resetwal
    mysqladmin|mariadb-admin ... drop
    pg_restore -c|--clean -d|--dbname
    mongorestore --drop
    etcdctl del --prefix|--from-key
    influx bucket|org delete
    influx delete
    bq rm|truncate
    kafka-topics|kafka-topics.sh --delete
    kafka-delete-records|kafka-delete-records.sh
    rabbitmqctl reset|force_reset|purge_queue|delete_queue|delete_vhost
    prisma migrate reset
    prisma db push --force-reset|--accept-data-loss
    supabase db reset
    rails|rake ... db:drop*|db:reset*|db:purge*|db:truncate_all|db:migrate:reset|db:seed:replant|db:schema:load
    php|sail ... migrate:fresh|migrate:reset|migrate:refresh|db:wipe|doctrine:database:drop|doctrine:schema:drop
    artisan|console migrate:fresh|migrate:reset|migrate:refresh|db:wipe|doctrine:database:drop
    python|python3 *manage.py flush|reset_db
    manage.py|django-admin flush|reset_db
    sequelize|sequelize-cli|typeorm db:drop|db:migrate:undo:all|schema:drop
    knex migrate:rollback --all
    alembic downgrade base
    mix ecto.drop|ecto.reset
    diesel|sqlx database|db drop|reset
    dotnet ef database drop
    flyway clean
    liquibase drop-all|dropAll
    wp db drop|reset|clean
    heroku pg:reset
    firebase firestore:delete|database:remove
    turso|pscale|neonctl db|database|databases|branch|branches|projects destroy|delete
";

const INFRASTRUCTURE: &str = "
    terraform|tofu|terragrunt|terraspace destroy
    terraform|tofu|terragrunt apply -destroy|--destroy
    terraform|tofu|terragrunt state rm|push
    terraform|tofu workspace delete
    terragrunt run-all|run|stack destroy
    pulumi destroy|down !--preview-only
    pulumi stack|state rm|delete
    cdk|cdktf|aws-cdk destroy
    serverless|sls|sst remove
    sam|amplify delete
    azd down
    eb terminate
    kubectl|oc|k delete|drain
    kubectl|oc|k replace --force
    kubectl|oc|k scale --all --replicas=0
    kubectl|oc|k apply --prune
    helm uninstall|delete|del|un
    helmfile destroy|delete
    argocd app|cluster|proj delete|rm
    flux uninstall|delete
    eksctl|kops|kind|minikube|colima|velero delete
    k3d cluster delete
    kubeadm reset
    aws s3 rb
    aws s3 rm
    aws s3 sync --delete
    aws * delete-*|terminate-*|purge-*|batch-delete-*|deregister-image|schedule-key-deletion|close-account
    gcloud|az|doctl|hcloud|oci|scw|linode-cli|openstack|vultr-cli * ... delete|delete-batch|destroy|terminate|purge
    gcloud storage rm
    gcloud storage rsync --delete-unmatched-destination-objects
    gsutil|s3cmd|mc rb|rm|del
    gsutil rsync -d !-n
    azcopy rm|remove
    rclone purge|delete !-n
    fly|flyctl destroy
    fly|flyctl apps|app|volumes|volume|machine|machines|postgres destroy|delete
    heroku destroy|apps:destroy|apps:delete|addons:destroy
    vercel remove|rm
    vercel project rm|remove
    netlify sites:delete
    railway delete|down
    supabase projects delete
    wrangler delete
    wrangler d1|r2|kv|pages|queues ... delete !object|key
    vault secrets|auth disable
    vault kv destroy
    nomad job stop -purge
    gh|glab repo|release delete
    gh api DELETE
    npm|pnpm|yarn unpublish
    docker|podman|nerdctl volume rm|remove|prune
    docker|podman|nerdctl system prune
    docker|podman|nerdctl image prune|rm -a|--all
    docker|podman|nerdctl rm|rmi --all|-a
    docker|podman|nerdctl container rm --all|-a
    docker|podman|nerdctl compose down|rm -v|--volumes
    docker-compose|podman-compose down|rm -v|--volumes
    docker stack|service rm|remove|down
    docker swarm leave -f|--force
    podman system|machine reset|rm
    vagrant destroy
    virsh undefine|vol-delete|vol-wipe
";

/// What its controller makes again, or what holds nothing.
const ROUTINE_INFRASTRUCTURE: &str = "
    kubectl|oc|k delete pod|pods|po|job|jobs|pod/*|job/* !--all|-A|--all-namespaces|--force
    aws * delete-message|delete-message-batch|delete-item|delete-tags|delete-*-tagging
";

const VOLUMES: &str = "
    lvremove|vgremove|pvremove|format-volume
    zfs|zpool destroy|labelclear !-n
    btrfs subvolume delete
    diskutil erase*|zeroDisk|randomDisk|secureErase|partitionDisk|reformat
    diskutil apfs delete*|erase*
";

const SYSTEM: &str = "
    reboot|halt|poweroff
    shutdown !-c
    systemctl reboot|halt|poweroff
    init|telinit 0|6
    crontab -r
    killall5
    userdel|deluser -r|--remove|--remove-home
";

const HOOK_CONFIG: &str = "
    hookman init|add|remove|enable|disable|move|update|uninstall|undo
    hookman doctor --fix
    cargo|brew uninstall ... hookman
    claude config set|add|remove|rm
    claude plugin|plugins install|uninstall|remove|enable|disable
";

const ENVIRONMENT: &str = "
    ps eww|ewww|axeww|auxe|auxeww|auxwwe
    systemctl show-environment
    launchctl export
";

pub const PRINT_CREDENTIALS: &str = "
    gh auth token
    gh auth status -t|--show-token
    gcloud auth ... print-access-token|print-identity-token
    gcloud secrets versions access
    az account get-access-token
    az keyvault secret show
    aws configure export-credentials
    aws configure get *secret*|*token
    aws secretsmanager get-secret-value
    aws ssm get-parameter* --with-decryption
    aws ecr get-login-password
    kubectl|oc|k get secret|secrets|secret/* -o|--output|-o*json*|-oyaml !name|wide
    kubectl|oc|k config view --raw
    vault kv get
    op read
    security find-generic-password|find-internet-password -w|-g
    heroku config|auth:token
    gpg|gpg2 --export-secret-keys|--export-secret-subkeys
";

pub const LIST_EVERYTHING: &str = "
    docker|podman ps -q|--quiet !-f|--filter|-l|-n
    docker|podman images -q|--quiet !-f|--filter
    docker|podman container ls -q|--quiet !-f|--filter
    redis-cli|valkey-cli --scan
    redis-cli|valkey-cli keys|KEYS
";

/// What quiet hours refuse.
pub const NETWORK: &str = "
    curl|wget|http|https|xh|aria2c|ssh|scp|sftp|ftp|telnet|nc|ncat|netcat|socat|ping|dig|nslookup|rclone
    rsync ... *:*
    git push|pull|fetch|clone|ls-remote
    git submodule|remote update
    gh|glab|aws|gcloud|gsutil|az|doctl|kubectl|oc|fly|flyctl|heroku|vercel|netlify|wrangler|pulumi *
    terraform|tofu|terragrunt init|plan|apply|destroy|refresh|import
    helm install|upgrade|uninstall|pull|push|repo|dependency
    docker|podman pull|push|login|search
    npm|pnpm|yarn|bun install|i|ci|add|update|upgrade|publish|view|info|audit|outdated|dlx !--offline
    pip|pip3|pipx|uv|poetry|conda|gem|bundle|composer|twine install|download|add|sync|lock|update|require|publish|push|upload !--offline
    uv pip install|sync|compile !--offline
    python|python3 pip install|download
    cargo install|fetch|update|publish|search|add !--offline
    go get|install
    go mod download|tidy
    apt|apt-get|dnf|yum|apk|brew install|add|update|upgrade
";

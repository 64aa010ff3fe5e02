# Goes into .gitlab-ci.yml. Set the CI/CD variable JUROR_GIT to the address of juror's source.
verify:
  image: rust:latest # It also has gcc, g++ and python3.
  variables:
    JUROR_CACHE_DIR: $CI_PROJECT_DIR/.juror-cache
  cache: # With the builds and results of earlier runs, only what has changed is run.
    key: juror
    paths: [.juror-cache]
    when: always
  script:
    - cargo install --locked --git "$JUROR_GIT" juror
    - juror verify problems --strict --junit verify.xml
  artifacts:
    when: always
    reports:
      junit: verify.xml

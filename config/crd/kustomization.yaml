resources:
  - bases/infrastructuremanager.kyma-project.io_gardenerclusters.yaml
  - bases/infrastructuremanager.kyma-project.io_rolloutcalendars.yaml
  - bases/infrastructuremanager.kyma-project.io_runtimerollouts.yaml
  - bases/infrastructuremanager.kyma-project.io_runtimes.yaml

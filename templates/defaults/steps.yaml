# The default of logs.steps: the cases that ci-operator writes for its own steps.
- Run multi-stage test *
- Run template *
- Build image * from the repository
- Build git source code into an image and tag it as *
- Clone the correct source code into an image and tag it as *
- Find the input image * and tag it into the pipeline
- Import the release payload *

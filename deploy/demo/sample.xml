<gresources><gresource prefix="/"><file>sample.tar.gz</file></gresource></gresources>

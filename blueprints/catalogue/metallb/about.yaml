description: Addresses for LoadBalancer Services, where no cloud gives them.
whenRemoved: The addresses of LoadBalancer Services stop answering.

#define QOS_CLASS_USER_INTERACTIVE 0x21

int pthread_set_qos_class_self_np(unsigned qos, int priority);
